// Runs tests/cases.tsv through ambimt.hpp.
#include <ambimt.hpp>
#include <fstream>
#include <iostream>
#include <regex>
#include <sstream>

#include "check.h"

static std::string run(const ambimt::Engine &engine, const std::string &call, const std::string &text, const std::string &options) {
  if (call == "translate") return engine.translate(text, options).text();
  if (call == "tokenize") return engine.tokenize(text, options).text();
  if (call == "senses") return engine.senses(text, options).text();
  if (call == "normalize") return engine.normalize(text, options).text();
  if (call == "score") return engine.score(text, options).text();
  if (call == "names") return engine.names(text, options).text();
  if (call == "restore") return engine.restore(text, options).text();
  ambimt::Stream stream = engine.stream(options);
  std::string committed;
  for (char byte : text) committed += stream.push(std::string(1, byte)).text();
  return committed + stream.flush().text();
}

static void wrapper(const ambimt::Engine &engine) {
  const ambimt::Result result = engine.translate(std::vector<std::string>{"犬が3匹いる。", "\xff"});
  CHECK(result.size() == 2 && result.status(1) == AMBIMT_INVALID_TEXT && result.annotations().at(0).kind == "number");
  CHECK(result.json(AMBIMT_ALL).front() == '[' && engine.translate({"犬", "猫", "鳥"}).size() == 3 && engine.translate({"犬", "猫"}).size() == 2);
  CHECK(result.trust().confidence > 0 && engine.score("犬がいる。").trust().confidence == -1);
  ambimt::CancelToken token;
  ambimt::Call call;
  call.cancel = &token;
  token.cancel();
  try {
    engine.translate("犬", call);
    CHECK(false);
  } catch (const ambimt::Error &error) {
    CHECK(error.status() == AMBIMT_CANCELLED);
  }
}

int main(int argc, char **argv) {
  CHECK(argc == 2 && !ambimt::version().empty());
  int ran = 0;
  {
    ambimt::Engine engine;
    wrapper(engine);
    std::ifstream file(argv[1]);
    for (std::string line; std::getline(file, line);) {
      if (line[0] == '#') continue;
      std::istringstream columns(line);
      std::string call, text, options, status, pattern, got;
      for (std::string *column : {&call, &text, &options, &status, &pattern}) std::getline(columns, *column, '\t');
      ambimt_status got_status = AMBIMT_OK;
      try {
        got = run(engine, call, text, options);
      } catch (const ambimt::Error &error) {
        got = error.what(), got_status = error.status();
      }
      std::cout << line << "\n  " << got << '\n';
      CHECK(got_status == std::stoi(status) && std::regex_search(got, std::regex(pattern)));
      ran++;
    }
  }
  CHECK(ran > 0 && ambimt::open_handles() == 0);
}
