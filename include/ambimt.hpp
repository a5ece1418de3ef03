// ambimt for C++23: ambimt.h with ownership and exceptions.
//
//     ambimt::Engine engine;
//     std::println("{}", engine.translate("猫が好きです。").text());
#ifndef AMBIMT_HPP
#define AMBIMT_HPP

#include <atomic>
#include <chrono>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "ambimt.h"

namespace ambimt {

class Error : public std::runtime_error {
 public:
  explicit Error(const ambimt_error &error)
      : std::runtime_error(error.message[0] ? error.message : ambimt_status_name(error.status)),
        status_(error.status) {}
  ambimt_status status() const noexcept { return status_; }

 private:
  ambimt_status status_;
};

inline std::string_view version() { return ambimt_version(); }
inline uint64_t open_handles() { return ambimt_open_handles(); }

namespace detail {

// Calls a function whose last parameter is an ambimt_error.
template <class Function, class... Arguments>
void call(Function function, Arguments... arguments) {
  ambimt_error error;
  if (function(arguments..., &error) != AMBIMT_OK) throw Error(error);
}

inline void check(ambimt_status status) {
  if (status != AMBIMT_OK) throw Error(ambimt_error{status, ""});
}

inline std::string copy(ambimt_string s) { return {s.data, s.size}; }

template <ambimt_status (*Release)(uint64_t)>
class Handle {
 public:
  Handle() = default;
  Handle(Handle &&other) noexcept : handle_(std::exchange(other.handle_, 0)) {}
  Handle &operator=(Handle &&other) noexcept {
    std::swap(handle_, other.handle_);
    return *this;
  }
  ~Handle() { Release(handle_); }
  // For use with the C functions. It stays owned by this object.
  uint64_t handle() const noexcept { return handle_; }

 protected:
  uint64_t handle_ = 0;
};

}  // namespace detail

// Stops every call that carries it. cancel() may be called from any thread.
class CancelToken : public detail::Handle<ambimt_cancel_free> {
 public:
  CancelToken() { detail::check(ambimt_cancel_new(&handle_)); }
  void cancel() const { detail::check(ambimt_cancel_trigger(handle_)); }
};

struct Call {
  std::string options;  // A JSON object, or empty.
  std::chrono::milliseconds timeout{0};
  const CancelToken *cancel = nullptr;
  std::atomic<uint64_t> *progress = nullptr;  // Bytes of input that are done.

  Call(std::string json = {}) : options(std::move(json)) {}
  Call(const char *json) : options(json) {}

  ambimt_call raw() const {
    static_assert(sizeof(std::atomic<uint64_t>) == sizeof(uint64_t));
    return {sizeof(ambimt_call), cancel ? cancel->handle() : 0, static_cast<uint64_t>(timeout.count()),
            reinterpret_cast<uint64_t *>(progress), options.c_str()};
  }
};

struct Annotation {
  std::string kind, target;
  size_t start, end;
  float confidence;
  bool firm;
};

// An item for each text of a call. Reading an item that failed throws its error.
class Result : public detail::Handle<ambimt_result_free> {
 public:
  size_t size() const {
    size_t count;
    detail::call(ambimt_result_count, handle_, &count);
    return count;
  }

  ambimt_status status(size_t item = 0) const { return ambimt_result_status(handle_, item, nullptr); }
  std::string text(size_t item = 0) const { return read(ambimt_result_text, item); }
  // With AMBIMT_ALL, an array of every item.
  std::string json(size_t item = 0) const { return read(ambimt_result_json, item); }

  ambimt_trust trust(size_t item = 0) const {
    ambimt_trust trust;
    detail::call(ambimt_result_trust, handle_, item, &trust);
    return trust;
  }

  std::vector<Annotation> annotations(size_t item = 0) const {
    size_t count;
    detail::call(ambimt_result_annotation_count, handle_, item, &count);
    std::vector<Annotation> all;
    for (size_t i = 0; i < count; i++) {
      ambimt_annotation a{};
      a.size = sizeof a;
      detail::call(ambimt_result_annotation, handle_, item, i, &a);
      all.push_back({detail::copy(a.kind), detail::copy(a.target), a.start, a.end, a.confidence, a.firm != 0});
    }
    return all;
  }

 private:
  friend class Engine;
  friend class Stream;

  std::string read(decltype(ambimt_result_text) function, size_t item) const {
    ambimt_string s;
    detail::call(function, handle_, item, &s);
    return detail::copy(s);
  }
};

// One text, or any container or braced list of them. It does not own them.
class Texts {
 public:
  Texts(std::string_view text) : strings_{{text.data(), text.size()}} {}
  Texts(const char *text) : Texts(std::string_view(text)) {}
  Texts(const std::string &text) : Texts(std::string_view(text)) {}
  Texts(std::initializer_list<std::string_view> texts) { add(texts); }
  template <class Container, class = typename Container::value_type>
  Texts(const Container &texts) {
    add(texts);
  }

 private:
  friend class Engine;

  template <class Container>
  void add(const Container &texts) {
    for (std::string_view text : texts) strings_.push_back({text.data(), text.size()});
  }

  std::vector<ambimt_string> strings_;
};

// Translates text while it arrives. push and flush return what they committed.
class Stream : public detail::Handle<ambimt_stream_close> {
 public:
  Result push(std::string_view text, const Call &call = {}) {
    const ambimt_call raw = call.raw();
    detail::call(ambimt_stream_push, handle_, text.data(), text.size(), &raw);
    return pull();
  }

  Result flush(const Call &call = {}) {
    const ambimt_call raw = call.raw();
    detail::call(ambimt_stream_flush, handle_, &raw);
    return pull();
  }

  Result pull() {
    Result result;
    detail::call(ambimt_stream_pull, handle_, &result.handle_);
    return result;
  }

 private:
  friend class Engine;
};

// Safe to share between threads.
class Engine : public detail::Handle<ambimt_close> {
 public:
  // config is a JSON object, or empty.
  explicit Engine(const std::string &config = {}) { detail::call(ambimt_open, config.c_str(), &handle_); }

  Result translate(const Texts &texts, const Call &call = {}) const { return run(ambimt_translate, texts, call); }
  Result tokenize(const Texts &texts, const Call &call = {}) const { return run(ambimt_tokenize, texts, call); }

  Result senses(const Texts &texts, const Call &call = {}) const { return run(ambimt_tag_senses, texts, call); }
  Result normalize(const Texts &texts, const Call &call = {}) const { return run(ambimt_normalize, texts, call); }
  Result score(const Texts &texts, const Call &call = {}) const { return run(ambimt_score, texts, call); }
  Result names(const Texts &texts, const Call &call = {}) const { return run(ambimt_substitute_names, texts, call); }
  Result restore(const Texts &texts, const Call &call) const { return run(ambimt_restore, texts, call); }

  Stream stream(const std::string &options = {}) const {
    Stream stream;
    detail::call(ambimt_stream_open, handle_, options.c_str(), &stream.handle_);
    return stream;
  }

 private:
  Result run(decltype(ambimt_translate) function, const Texts &texts, const Call &call) const {
    Result result;
    const ambimt_call raw = call.raw();
    detail::call(function, handle_, texts.strings_.data(), texts.strings_.size(), &raw, &result.handle_);
    return result;
  }
};

}  // namespace ambimt

#endif
