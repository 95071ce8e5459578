#include "commands/comparison/test_search.h"

#include <algorithm>
#include <array>
#include <filesystem>
#include <fstream>
#include <set>

#include "base/text.h"
#include "doc/parse.h"
#include "load/input_files.h"

namespace ksched::commands {
namespace {

// As in "gpu.test.yaml".
bool isNamedAsTest(const std::filesystem::path& file) { return lowerCase(file.stem().extension().string()) == ".test"; }

// Snapshots and Helm templates lie among the tests, and must not be parsed. A Test says what it is near its start.
bool mayHoldTests(const std::filesystem::path& file) {
  if (isNamedAsTest(file)) return true;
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

// Links to folders are followed, and `visited` keeps them from leading in a circle.
void addTestFiles(const std::filesystem::path& folder, std::set<std::filesystem::path>& visited,
                  std::set<std::string>& files) {
  namespace fs = std::filesystem;
  std::error_code error;
  if (!visited.insert(fs::canonical(folder, error)).second) return;
  std::set<fs::path> entries;
  for (fs::directory_iterator at(folder, error), end; !error && at != end; at.increment(error)) entries.insert(*at);
  if (error) throw InputError(concat(folder.string(), ": cannot read: ", error.message()));

  for (const fs::path& path : entries) {
    if (path.filename().string().starts_with('.')) continue;
    if (fs::is_directory(path, error)) {
      addTestFiles(path, visited, files);
    } else if (load::isDocumentName(path.string())) {
      const bool dangles = !fs::exists(path, error);
      if (dangles ? isNamedAsTest(path) : fs::is_regular_file(path, error) && mayHoldTests(path)) {
        files.insert(path.lexically_normal().string());
      }
    }
  }
}

void addTestsOf(const std::string& file, std::vector<TestCase>& tests) {
  const std::vector<doc::Tree> documents = doc::parseFile(file);
  const std::size_t before = tests.size();
  for (std::size_t i = 0; i < documents.size(); ++i) {
    if (isTest(documents[i])) tests.push_back(readTest(file, documents, i));
  }
  if (tests.size() == before && isNamedAsTest(file)) {
    throw InputError(concat(file, ": holds no document with apiVersion: kschedctl/v1 and kind: Test"));
  }
}

}  // namespace

std::vector<TestCase> findTests(const std::vector<std::string>& paths) {
  std::set<std::string> files;
  std::set<std::filesystem::path> visited;
  for (const std::string& path : paths) {
    if (std::error_code error; std::filesystem::is_directory(path, error)) {
      addTestFiles(path, visited, files);
    } else {
      files.insert(std::filesystem::path(path).lexically_normal().string());
    }
  }
  std::vector<TestCase> tests;
  for (const std::string& file : files) {
    try {
      addTestsOf(file, tests);
    } catch (const InputError& error) {
      tests.push_back({.name = file, .origin = {Symbol(file)}, .trouble = error.what()});
    }
  }
  return tests;
}

}  // namespace ksched::commands
