#include "commands/comparison/test_files.h"

#include <algorithm>
#include <array>
#include <filesystem>
#include <fstream>
#include <set>

#include "base/phrases.h"
#include "commands/cli/parse.h"
#include "commands/comparison/subjects.h"
#include "commands/steps/flags.h"
#include "doc/parse.h"

namespace ksched::commands {
namespace {

std::string besideFile(std::string_view file, const std::string& path) {
  return (std::filesystem::path(file).parent_path() / path).lexically_normal().string();
}

// Snapshots and Helm templates lie among the tests, and must not be parsed. A Test says what it is near its start.
bool mayHoldTests(const std::filesystem::path& file) {
  if (file.stem().extension() == ".test") return true;
  constexpr std::size_t kBytesSearched = 1 << 20;
  std::string head(kBytesSearched, '\0');
  std::ifstream in(file, std::ios::binary);
  if (!in) throw InputError(concat(file.string(), ": cannot read"));
  head.resize(static_cast<std::size_t>(in.read(head.data(), std::ssize(head)).gcount()));
  std::erase(head, '\0');  // UTF-16
  const auto holds = [&](std::initializer_list<std::string_view> marks) {
    return std::any_of(marks.begin(), marks.end(),
                       [&](std::string_view mark) { return head.find(mark) != std::string::npos; });
  };
  // Any two of the three, so that a typo in one cannot hide it.
  return std::ranges::count(std::array{holds({"kschedctl/v"}), holds({"kind: Test", "\"Test\"", "'Test'"}),
                                       holds({"\nexpect:", "expectFile", "\"expect\""})},
                            true) >= 2;
}

void addCandidates(const std::string& folder, std::set<std::string>& files) {
  namespace fs = std::filesystem;
  std::error_code error;
  for (fs::recursive_directory_iterator at(folder, error), end; !error && at != end; at.increment(error)) {
    const fs::path& path = at->path();
    const bool isDocument = path.extension() == ".yaml" || path.extension() == ".yml" || path.extension() == ".json";
    if (path.filename().string().starts_with('.')) {
      at.disable_recursion_pending();
    } else if (std::error_code broken; isDocument && at->is_regular_file(broken) && mayHoldTests(path)) {
      files.insert(path.lexically_normal().string());
    }
  }
  if (error) throw InputError(concat(folder, ": cannot read: ", error.message()));
}

bool isTest(const doc::Tree& document) {
  const std::string& apiVersion = document["apiVersion"].text();
  const std::string& kind = document["kind"].text();
  const bool looksLikeOne = document.find("expect") != nullptr || document.find("expectFile") != nullptr;
  const bool isOurs = apiVersion.starts_with("kschedctl");
  if (!(isOurs && (kind == "Test" || looksLikeOne)) && !(kind == "Test" && looksLikeOne)) return false;
  if (apiVersion == "kschedctl/v1" && kind == "Test") return true;
  throw InputError(document.origin(), "a Test must have apiVersion: kschedctl/v1 and kind: Test");
}

std::string wordIn(const doc::Tree& value, std::string_view field) {
  if (value.isString()) return value.text();
  // YAML would read an unquoted 1.30 as 1.3.
  if (value.asInteger() && value.text().find('.') == std::string::npos) return value.text();
  throw InputError(value.origin(), concat("Test: ", field, ": expected a string, not ", describe(value.type()),
                                          value.text().empty() ? "" : "; put it in quotes"));
}

std::vector<std::string> wordsIn(const doc::Tree& list) {
  if (!list.isArray()) {
    throw InputError(list.origin(), concat("Test: ", list.key(), ": expected a list, not ", describe(list.type())));
  }
  std::vector<std::string> words;
  for (const doc::Tree& item : list) words.push_back(wordIn(item, list.key()));
  return words;
}

TestCase readTest(const std::string& path, const std::vector<doc::Tree>& documents, std::size_t index) {
  const doc::Tree& document = documents[index];
  TestCase test{.name = documents.size() > 1 ? concat(path, ": #", index + 1) : path,
                .origin = document.origin(),
                .words = {"diff", "outcome"}};
  for (const doc::Tree& field : document) {
    const std::string& key = field.key();
    if (key == "name") {
      test.name = concat(path, ": ", wordIn(field, key));
    } else if (key == "diff") {
      test.words[1] = wordIn(field, key);
    } else if (key == "files") {
      for (const std::string& file : wordsIn(field)) test.words.insert(test.words.end(), {"--filename", file});
    } else if (key == "config" || key == "events") {
      test.words.insert(test.words.end(), {"--" + key, wordIn(field, key)});
    } else if (key == "flags") {
      for (std::string& word : wordsIn(field)) test.words.push_back(std::move(word));
    } else if (key == "expect" || key == "expectFile") {
      if (test.expectation) throw InputError(field.origin(), "Test: give expect or expectFile, not both");
      test.expectation =
          key == "expect" ? Expectation{path, index, field} : Expectation{besideFile(path, wordIn(field, key))};
    } else if (key != "apiVersion" && key != "kind") {
      throw InputError(
          field.origin(),
          concat("Test: unknown key ", goQuoted(key),
                 didYouMean(nearSpellings(
                     key, {"name", "diff", "files", "config", "events", "flags", "expect", "expectFile"}, 1))));
    }
  }
  const bool comparesWorlds = std::any_of(test.words.begin(), test.words.end(), [](const std::string& word) {
    return word.starts_with("--against-") || word == "--observed";
  });
  if (!test.expectation && !comparesWorlds) test.expectation = Expectation{path, index, doc::Tree()};
  return test;
}

}  // namespace

std::vector<TestCase> findTests(const std::vector<std::string>& paths) {
  std::set<std::string> files;
  for (const std::string& path : paths) {
    if (std::error_code error; std::filesystem::is_directory(path, error)) {
      addCandidates(path, files);
    } else {
      files.insert(std::filesystem::path(path).lexically_normal().string());
    }
  }
  std::vector<TestCase> tests;
  for (const std::string& file : files) {
    const std::vector<doc::Tree> documents = doc::parseFile(file);
    const std::size_t before = tests.size();
    for (std::size_t i = 0; i < documents.size(); ++i) {
      if (isTest(documents[i])) tests.push_back(readTest(file, documents, i));
    }
    if (tests.size() == before && std::filesystem::path(file).stem().extension() == ".test") {
      throw InputError(concat(file, ": holds no document with apiVersion: kschedctl/v1 and kind: Test"));
    }
  }
  return tests;
}

Invocation invocationOf(const TestCase& test, Stream messages) {
  Invocation invocation = parse(test.words, messages, messages);
  if (invocation.wantsHelp || invocation.command->isGroup()) throw InputError("a Test cannot ask for help");
  for (const Flag& flag : {kExpected, kUpdate, kOutput, kJunit}) {
    if (invocation.has(flag)) throw InputError(concat("a Test cannot have the flag --", flag.name));
  }
  // With neither, the command would ask a live cluster.
  for (const Flag& flag : liveFlags()) {
    if (invocation.has(flag)) throw InputError(concat("a Test reads only files, so it cannot have --", flag.name));
  }
  if (!invocation.has(kFilename) && !invocation.has(kActual)) throw InputError("the Test names no files");
  for (const Flag& flag : invocation.command->flags) {
    if ((flag.value != Value::File && flag.value != Value::Folder) || !invocation.has(flag)) continue;
    for (std::string& path : invocation.given[flag.name]) {
      if (path == "-") throw InputError("a Test cannot read standard input");
      path = besideFile(test.origin.file.text(), path);
    }
  }
  return invocation;
}

}  // namespace ksched::commands
