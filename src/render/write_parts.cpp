#include "render/write_parts.h"

#include "load/objects.h"

namespace ksched::render {
namespace {

// A Timeline event without `at`.
void writeEdit(doc::Writer& out, const outcome::ObjectChange& change) {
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

void writeFix(doc::Writer& out, const outcome::Fix& fix) {
  out.field("summary", fix.summary);
  fieldUnlessEmpty(out, "cautions", fix.cautions);
  fieldUnlessEmpty(out, "commands", fix.commands);
  fieldUnlessEmpty(out, "node", fix.node);
  writeKeys(out, "contestedBy", fix.contestedBy);
  out.key("edits").array([&] {
    for (const outcome::ObjectChange& change : fix.edits) out.object([&] { writeEdit(out, change); });
  });
}

}  // namespace

void writeKind(doc::Writer& out, std::string_view kind) {
  out.field("apiVersion", api::kOwnApiVersion);
  out.field("kind", kind);
}

void writeBasis(doc::Writer& out, const outcome::Basis& basis) {
  out.key("basis").object([&] {
    out.field("kubeVersion", basis.kubeVersion);
    out.field("versionFrom", basis.versionFrom);
    out.field("checked", basis.checked);
    out.field("seed", basis.seed);
    fieldUnlessEmpty(out, "context", basis.context);
    fieldUnlessEmpty(out, "cluster", basis.cluster);
  });
}

void writeWarnings(doc::Writer& out, const Warnings& warnings) {
  if (warnings.empty()) return;
  out.key("warnings").array([&] {
    for (const Warning& warning : warnings) {
      out.object([&] {
        out.field("code", warning.code);
        out.field("message", warning.message);
      });
    }
  });
}

void writeFixes(doc::Writer& out, const std::vector<outcome::Fix>& fixes) {
  if (fixes.empty()) return;
  out.key("fixes").array([&] {
    for (const outcome::Fix& fix : fixes) out.object([&] { writeFix(out, fix); });
  });
}

void writeKeys(doc::Writer& out, std::string_view name, const std::vector<api::NamespacedName>& keys) {
  if (keys.empty()) return;
  out.key(name).array([&] {
    for (const api::NamespacedName key : keys) out.value(toString(key));
  });
}

}  // namespace ksched::render
