#include "analysis/fixes/file_edits.h"

#include <filesystem>

#include "base/input_error.h"
#include "base/text.h"
#include "doc/parse.h"
#include "doc/text_writer.h"
#include "doc/tree.h"
#include "load/objects.h"

namespace ksched::analysis {
namespace {

// We keep no line for a field, so the file is read again. Null if it is a pipe, or the object lies in a List.
doc::Tree documentOf(const api::Object& manifest) {
  std::error_code error;
  if (!std::filesystem::is_regular_file(manifest.origin.file.text(), error)) return {};
  try {
    for (doc::Tree& document : doc::parseFile(manifest.origin.file.str())) {
      if (document.origin().line == manifest.origin.line) return std::move(document);
    }
  } catch (const InputError&) {
    return {};  // an archive, say
  }
  return {};
}

}  // namespace

std::string inWords(const Op& op) {
  const std::string path = op.path.text();
  if (op.verb == Op::Verb::Remove) return "remove " + path;
  if (op.verb == Op::Verb::Move) return concat("move ", op.from.text(), " to ", path);
  return op.verb == Op::Verb::Set ? concat("set ", path, " to ", toString(op.value))
                                  : concat("add ", toString(op.value), " to ", path);
}

std::vector<std::string> fileEdits(const api::Object& manifest, const Ops& ops) {
  const doc::Tree document = documentOf(manifest);
  std::vector<std::string> edits;
  doc::Tree kept = load::encodeObject(manifest);
  for (const Op& op : ops) {
    if (applyOps(kept, {op}).value_or(doc::Tree()).empty()) continue;
    const Origin origin = document.isNull() ? manifest.origin : originOf(document, op.path);
    edits.push_back(concat(origin.prefix(), "in ", describe(manifest), ", ", inWords(op)));
  }
  return edits;
}

}  // namespace ksched::analysis
