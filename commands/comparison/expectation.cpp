#include "commands/comparison/expectation.h"

#include <filesystem>

#include "commands/steps/files.h"
#include "diff/validate.h"
#include "diff/words.h"
#include "doc/parse.h"
#include "doc/rewrite.h"
#include "doc/text_writer.h"
#include "doc/writer.h"
#include "render/write_outcome.h"

namespace ksched::commands {
namespace {

bool isNewFile(const Expectation& place) { return !place.inTest && !place.exists(); }

doc::Format formatOfNew(const Expectation& place) {
  return place.path.ends_with(".json") ? doc::Format::Json : doc::Format::Yaml;
}

std::string textWith(const Expectation& place, const doc::Tree& outcome) {
  if (isNewFile(place)) return toString(outcome, formatOfNew(place));
  if (!place.isEditable()) throw InputError(concat(place.path, ": only a plain UTF-8 file can be updated"));
  const std::string text = readFile(place.path);
  if (!place.inTest) return doc::rewritten(text, place.path, 0, outcome);
  doc::Tree test = doc::parseText(text, place.path).at(place.document);
  test.set("expect", outcome);
  return doc::rewritten(text, place.path, place.document, test);
}

}  // namespace

bool Expectation::exists() const {
  if (inTest) return !inTest->isNull() && *inTest != doc::Tree::object();
  std::error_code error;
  return path == "-" || (std::filesystem::exists(path, error) && std::filesystem::file_size(path, error) != 0);
}

bool Expectation::isEditable() const {
  std::error_code error;
  return path != "-" && std::filesystem::is_regular_file(path, error) && readFile(path).find('\0') == std::string::npos;
}

doc::Tree Expectation::read() const {
  if (!exists()) {
    doc::TreeWriter blank;
    blank.object([&] {
      if (!inTest) render::writeKind(blank, "Outcome");
    });
    return blank.take();
  }
  doc::Tree outcome = inTest ? *inTest : doc::parseOneFile(path);
  diff::validateExpected(outcome);
  return outcome;
}

void Expectation::write(const doc::Tree& outcome) const {
  if (!isNewFile(*this)) return writeFile(path, textWith(*this, outcome));
  const auto writeTree = [&](doc::Writer& out) { out.value(outcome); };
  streamFile(path, [&](const doc::Sink& sink) { doc::stream(formatOfNew(*this), writeTree, sink); });
}

std::string Expectation::patch(const doc::Tree& before, const doc::Tree& after) const {
  if (isEditable()) return diff::unifiedDiff(path, readFile(path), path, textWith(*this, after));
  return diff::unifiedDiff(path, toString(before, doc::Format::Yaml), path, toString(after, doc::Format::Yaml));
}

}  // namespace ksched::commands
