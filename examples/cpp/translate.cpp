// Translates its arguments, and shows what was decided about their names and numbers.
//
//     c++ -std=c++17 translate.cpp $(pkg-config --cflags --libs ambimt) -o translate
#include <ambimt.hpp>
#include <iostream>

int main(int argc, char **argv) try {
  const std::vector<std::string> texts(argv + 1, argv + argc);
  const ambimt::Result result = ambimt::Engine().translate(texts);
  for (size_t i = 0; i < texts.size(); i++) {
    std::cout << result.text(i) << '\n';
    for (const ambimt::Annotation &a : result.annotations(i))
      if (a.firm) std::cout << "  " << a.kind << ' ' << texts[i].substr(a.start, a.end - a.start) << " = " << a.target << '\n';
  }
} catch (const ambimt::Error &error) {
  std::cerr << error.what() << '\n';
  return 1;
}
