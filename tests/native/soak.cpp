// Usage: soak THREADS SECONDS. Many threads share one engine, and every result must be the one
// that a single thread got. It prints the resident memory ten times.
#include <ambimt.hpp>
#include <fstream>
#include <iostream>
#include <thread>

#include "check.h"

static long resident_megabytes() {
  long size, pages;
  std::ifstream("/proc/self/statm") >> size >> pages;
  return pages / 256;
}

int main(int argc, char **argv) {
  CHECK(argc == 3);
  const ambimt::Engine engine;
  std::vector<std::string> texts, wanted;
  for (int n = 2; n < 18; n++) {
    const std::string number = std::to_string(n * n);
    texts.insert(texts.end(), {"山田さんは切手を" + number + "枚集めた。", "We planted " + number + " trees near {place}."});
  }
  for (const std::string &text : texts) wanted.push_back(engine.translate(text).json());
  std::atomic<bool> stop{false};
  std::atomic<size_t> calls{0};
  std::vector<std::thread> threads;
  while (threads.size() < std::stoul(argv[1]))
    threads.emplace_back([&] {
      do {
        const size_t first = calls++ % (texts.size() - 3), count = 1 + first % 3;
        const ambimt::Result result = engine.translate(std::vector<std::string>(&texts[first], &texts[first + count]));
        for (size_t i = 0; i < count; i++) CHECK(result.json(i) == wanted[first + i]);
      } while (!stop);
    });
  for (int i = 0; i < 10; i++) {
    std::this_thread::sleep_for(std::chrono::milliseconds(100 * std::stol(argv[2])));
    std::cout << calls << " calls, " << resident_megabytes() << " MB" << std::endl;
  }
  stop = true;
  for (std::thread &thread : threads) thread.join();
  CHECK(ambimt::open_handles() == 1);
}
