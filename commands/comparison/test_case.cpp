#include "commands/comparison/test_case.h"

#include <algorithm>
#include <filesystem>

#include "api/object.h"
#include "base/phrases.h"
#include "commands/cli/parse.h"
#include "commands/comparison/diff_flags.h"
#include "commands/steps/flags.h"

namespace ksched::commands {
namespace {

std::string besideFile(std::string_view file, const std::string& path) {
  const std::filesystem::path joined = std::filesystem::path(file).parent_path() / path;
  // Out of a linked folder, `..` leads elsewhere than it reads.
  std::error_code error;
  const bool readsTrue = weakly_canonical(joined, error) == weakly_canonical(joined.lexically_normal(), error);
  return (readsTrue ? joined.lexically_normal() : joined).string();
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

InputError unknownTestKey(const doc::Tree& field) {
  const std::vector<std::string> known{"name", "diff", "files", "config", "events", "flags", "expect", "expectFile"};
  return {field.origin(),
          concat("Test: unknown key ", goQuoted(field.key()), didYouMean(nearSpellings(field.key(), known, 1)))};
}

}  // namespace

bool isTest(const doc::Tree& document) {
  const std::string& apiVersion = document["apiVersion"].text();
  const std::string& kind = document["kind"].text();
  const bool looksLikeOne = document.find("expect") != nullptr || document.find("expectFile") != nullptr;
  const bool isOurs = apiVersion.starts_with("kschedctl");
  if (!(isOurs && (kind == "Test" || looksLikeOne)) && !(kind == "Test" && looksLikeOne)) return false;
  if (apiVersion == api::kOwnApiVersion && kind == "Test") return true;
  throw InputError(document.origin(), "a Test must have apiVersion: kschedctl/v1 and kind: Test");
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
      throw unknownTestKey(field);
    }
  }
  const bool comparesWorlds = std::any_of(test.words.begin(), test.words.end(), [](const std::string& word) {
    return word.starts_with("--against-") || word == "--observed";
  });
  if (!test.expectation && !comparesWorlds) test.expectation = Expectation{path, index, doc::Tree()};
  return test;
}

Invocation invocationOf(const TestCase& test, const Stream& messages) {
  Invocation invocation = parse(test.words, messages, messages);
  if (invocation.wantsHelp || invocation.command->isGroup()) throw InputError("a Test cannot ask for help");
  for (const Flag& flag : {kExpected, kUpdate, kOutput, kJunit}) {
    if (invocation.has(flag)) throw InputError(concat("a Test cannot have the flag --", flag.name));
  }
  for (const Flag& flag : liveFlags()) {
    if (invocation.has(flag)) throw InputError(concat("a Test reads only files, so it cannot have --", flag.name));
  }
  // With neither, the command would ask a live cluster.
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
