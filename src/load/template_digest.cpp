#include "load/template_digest.h"

#include <algorithm>

#include "api/quantity.h"
#include "base/hash.h"
#include "base/lists.h"
#include "load/read_object.h"

namespace ksched::load {
namespace {

constexpr int kDeepestTemplateField = 16;

// These are kept whole and compared as they are, so that a patch to one leaves the digest true.
bool isKeptWhole(std::string_view field) {
  return contains(std::array{"resources", "overhead", "nodeSelector", "affinity", "tolerations", "schedulerName",
                             "topologySpreadConstraints", "priorityClassName", "runtimeClassName", "hostPort"},
                  field);
}

// From SetDefaults_* in Kubernetes' pkg/apis/core/v1/defaults.go.
bool isDefault(std::string_view field, std::string_view value) {
  using Default = std::pair<std::string_view, std::string_view>;
  constexpr auto kDefaults = std::to_array<Default>({
      {"terminationMessagePath", "/dev/termination-log"},
      {"terminationMessagePolicy", "File"},
      {"dnsPolicy", "ClusterFirst"},
      {"terminationGracePeriodSeconds", "30"},
      {"protocol", "TCP"},
      {"timeoutSeconds", "1"},
      {"periodSeconds", "10"},
      {"successThreshold", "1"},
      {"failureThreshold", "3"},
      {"scheme", "HTTP"},
      {"path", "/"},
      {"apiVersion", "v1"},
      {"defaultMode", "420"},
      {"divisor", "0"},
      {"expirationSeconds", "3600"},
      {"volumeMode", "Filesystem"},
      {"iscsiInterface", "default"},
      {"restartPolicy", "Always"},
      {"pullPolicy", "Always"},
      {"pullPolicy", "IfNotPresent"},
  });
  return contains(kDefaults, Default(field, value));
}

// The API server drops a false or a 0, but for fields whose absence means something else.
bool keepsZero(std::string_view field) {
  return contains(
      std::array{"automountServiceAccountToken", "allowPrivilegeEscalation", "enableServiceLinks", "hostUsers",
                 "runAsNonRoot", "runAsUser", "runAsGroup", "fsGroup", "terminationGracePeriodSeconds"},
      field);
}

std::string_view defaultPullPolicy(std::string_view image) {
  const std::string_view name = image.substr(image.rfind('/') + 1);
  const std::string_view tagged = name.substr(0, name.find('@'));
  return tagged.ends_with(":latest") || name.find(':') == std::string_view::npos ? "Always" : "IfNotPresent";
}

std::string scalarText(doc::Reader& in, std::string_view field) {
  const doc::Type type = in.type();
  std::string text(type == doc::Type::Bool ? (in.boolean() ? "true" : "false") : in.stringOrNumber());
  if (field == "sizeLimit" || field == "divisor") {
    if (const auto quantity = api::Quantity::parse(text)) text = concat(quantity->milliValue());
  }
  const bool isZero = type != doc::Type::String && (text == "0" || text == "false");
  return isDefault(field, text) || (isZero && !keepsZero(field)) ? "" : text;
}

// A sum, so that the order of fields does not count. What is empty adds nothing.
std::uint64_t digestOf(doc::Reader& in, std::string_view field, std::uint64_t path, int depth) {
  std::uint64_t sum = 0;
  if (depth > kDeepestTemplateField || in.isNull()) return sum;
  if (in.type() == doc::Type::Object) {
    const std::string_view pullPolicy = defaultPullPolicy(peekString(in, "image"));
    const bool namesAccount = !peekString(in, "serviceAccountName").empty();
    in.fields([&](std::string_view name) {
      if (isKeptWhole(name) || (name == "serviceAccount" && namesAccount)) return;
      if (name == "imagePullPolicy" && in.type() == doc::Type::String) {
        if (const std::string_view policy = in.string(); policy != pullPolicy && !policy.empty())
          sum += mix(path, fnv1a(policy));
        return;
      }
      sum += digestOf(in, name, mix(path, fnv1a(name == "serviceAccount" ? "serviceAccountName" : name)), depth + 1);
    });
  } else if (in.type() == doc::Type::Array) {
    std::uint64_t length = 0;
    in.items([&] { sum += digestOf(in, "", mix(path, ++length), depth + 1); });
  } else if (const std::string text = scalarText(in, field); !text.empty()) {
    sum = mix(path, fnv1a(text));
  }
  return sum;
}

// Short, so that it says little of a secret that went into it. Saved snapshots hold it, so it must not change.
Symbol shortDigest(std::uint64_t hash) { return Symbol(concat('d', hash >> 32)); }

}  // namespace

std::vector<Symbol> templateDigest(doc::Reader& in) {
  const doc::Reader::Mark start = in.mark();
  const std::uint64_t spec = in.seek("spec") ? digestOf(in, "", 0, 0) : 0;
  std::vector<Symbol> digests{shortDigest(spec)};
  in.rewind(start);
  if (in.seek("metadata") && in.seek("annotations") && in.type() == doc::Type::Object) {
    in.fields(
        [&](std::string_view name) { digests.push_back(shortDigest(digestOf(in, "", mix(spec, fnv1a(name)), 0))); });
  }
  in.rewind(start);
  return digests;
}

}  // namespace ksched::load
