#include "load/template_digest.h"

#include <algorithm>
#include <functional>
#include <string_view>

#include "base/hash.h"

namespace ksched::load {
namespace {

constexpr int kDeepestTemplateField = 16;

// The API server rewrites quantities, so that their text says nothing.
bool holdsQuantities(std::string_view field) {
  return field == "resources" || field == "overhead" || field == "sizeLimit" || field == "divisor";
}

// Empty values get no hash: the API server drops them.
void digestValue(doc::Reader& in, std::uint64_t path, int depth, std::vector<std::uint64_t>& out) {
  const std::hash<std::string_view> hash;
  if (depth > kDeepestTemplateField || in.isNull()) return;
  if (in.type() == doc::Type::Object) {
    in.fields([&](std::string_view name) {
      if (!holdsQuantities(name)) digestValue(in, mix(path, hash(name)), depth + 1, out);
    });
  } else if (in.type() == doc::Type::Array) {
    std::uint64_t length = 0;
    in.items([&] { digestValue(in, mix(path, ++length), depth + 1, out); });
    if (length > 0) out.push_back(mix(path, length));
  } else if (in.type() == doc::Type::Bool) {
    if (in.boolean()) out.push_back(path);
  } else if (const std::string_view text = in.stringOrNumber(); !text.empty() && text != "0") {
    out.push_back(mix(path, hash(text)));
  }
}

}  // namespace

std::vector<std::uint64_t> templateDigest(doc::Reader& in) {
  const doc::Reader::Mark start = in.mark();
  std::vector<std::uint64_t> hashes;
  digestValue(in, 0, 0, hashes);
  in.rewind(start);
  std::sort(hashes.begin(), hashes.end());
  return hashes;
}

}  // namespace ksched::load
