#include "render/write_parts.h"

namespace ksched::render {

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

}  // namespace ksched::render
