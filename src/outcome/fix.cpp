#include "outcome/fix.h"

#include "load/objects.h"

namespace ksched::outcome {
namespace {

// A Timeline event without `at`.
void writeEdit(doc::Writer& out, const ObjectChange& change) {
  if (!change.before) {
    load::encodeObject(out.key("create"), *change.after);
    return;
  }
  const api::Object& object = *change.before;
  out.key(change.after ? "update" : "delete").object([&] {
    out.field("apiVersion", object.kind().apiVersion);
    out.field("kind", object.kind().name);
    fieldUnlessEmpty(out, "namespace", object.metadata.ns);
    out.field("name", object.metadata.name);
    if (change.after) out.field("patch", load::patchBetween(object, *change.after));
  });
}

void writeFix(doc::Writer& out, const Fix& fix) {
  out.field("summary", fix.summary);
  fieldUnlessEmpty(out, "result", fix.result);
  fieldUnlessEmpty(out, "cautions", fix.cautions);
  fieldUnlessEmpty(out, "commands", fix.commands);
  fieldUnlessEmpty(out, "fileEdits", fix.fileEdits);
  fieldUnlessEmpty(out, "inspect", fix.inspect);
  fieldUnlessEmpty(out, "node", fix.node);
  writeKeys(out, "contestedBy", fix.contestedBy);
  writeKeys(out, "disrupts", fix.disrupts);
  out.key("edits").array([&] {
    for (const ObjectChange& change : fix.edits) out.object([&] { writeEdit(out, change); });
  });
}

}  // namespace

void writeFixes(doc::Writer& out, const std::vector<Fix>& fixes) {
  if (fixes.empty()) return;
  out.key("fixes").array([&] {
    for (const Fix& fix : fixes) out.object([&] { writeFix(out, fix); });
  });
}

void writeKeys(doc::Writer& out, std::string_view name, const std::vector<api::NamespacedName>& keys) {
  if (keys.empty()) return;
  out.key(name).array([&] {
    for (const api::NamespacedName key : keys) out.value(toString(key));
  });
}

}  // namespace ksched::outcome
