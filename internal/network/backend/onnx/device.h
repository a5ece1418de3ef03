/* The few calls of ONNX Runtime's C API that keep a value on the device, which onnxruntime_go lacks.
 * OrtApi is a table of functions that only ever grows at its end. These are their places in it;
 * a test compares them with onnxruntime_c_api.h. */
#ifndef AMBIMT_DEVICE_H
#define AMBIMT_DEVICE_H

enum {
  ort_version = 31,
  at_GetErrorMessage = 2,
  at_CreateMemoryInfo = 68,
  at_AllocatorFree = 76,
  at_GetAllocatorWithDefaultOptions = 78,
  at_ReleaseStatus = 93,
  at_ReleaseValue = 96,
  at_BindInput = 136,
  at_BindOutputToDevice = 138,
  at_GetBoundOutputValues = 140
};

#endif
