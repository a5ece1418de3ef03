// Translates its arguments, and shows what was decided about their names and numbers.
//
//     c++ -std=c++23 translate.cpp $(pkg-config --cflags --libs ambimt) -o translate
#include <ambimt.hpp>
#include <print>

int main(int argc, char **argv) try {
  const std::vector<std::string> texts(argv + 1, argv + argc);
  const ambimt::Result result = ambimt::Engine().translate(texts);
  for (size_t i = 0; i < texts.size(); i++) {
    std::println("{}", result.text(i));
    for (const ambimt::Annotation &a : result.annotations(i))
      if (a.firm) std::println("  {} {} = {}", a.kind, texts[i].substr(a.start, a.end - a.start), a.target);
  }
} catch (const ambimt::Error &error) {
  std::println(stderr, "{}", error.what());
  return 1;
}
