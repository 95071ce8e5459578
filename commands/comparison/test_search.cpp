#include "commands/comparison/test_search.h"

#include <algorithm>
#include <array>
#include <filesystem>
#include <fstream>
#include <set>

#include "base/text.h"
#include "doc/parse.h"
#include "load/piece_stream.h"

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

void addTestFiles(const std::string& folder, std::set<std::string>& files) {
  namespace fs = std::filesystem;
  std::error_code error;
  for (fs::recursive_directory_iterator at(folder, error), end; !error && at != end; at.increment(error)) {
    const fs::path& path = at->path();
    if (path.filename().string().starts_with('.')) {
      at.disable_recursion_pending();
    } else if (std::error_code broken;
               load::isDocumentName(path.string()) && at->is_regular_file(broken) && mayHoldTests(path)) {
      files.insert(path.lexically_normal().string());
    }
  }
  if (error) throw InputError(concat(folder, ": cannot read: ", error.message()));
}

}  // namespace

std::vector<TestCase> findTests(const std::vector<std::string>& paths) {
  std::set<std::string> files;
  for (const std::string& path : paths) {
    if (std::error_code error; std::filesystem::is_directory(path, error)) {
      addTestFiles(path, files);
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
    if (tests.size() == before && isNamedAsTest(file)) {
      throw InputError(concat(file, ": holds no document with apiVersion: kschedctl/v1 and kind: Test"));
    }
  }
  return tests;
}

}  // namespace ksched::commands
