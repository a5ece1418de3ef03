/* Builds the table SET from the lanes and the tile that the includer chose.
 * SPARE_VECTORS is how many 16-lane sums fit in its registers beside the operands. */
#include "activation.h"
#include "attention.h"
#include "linear.h"
#include "rows.h"

const kernel_set SET = {linear, layer_norm, add_scaled, add_embeddings, attend, attend_paths, multiply, top_k};
