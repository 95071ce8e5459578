#include "load/piece_decoder.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <string_view>

#include "api/node.h"
#include "api/object.h"
#include "api/workloads.h"
#include "base/lists.h"
#include "base/phrases.h"
#include "base/text.h"
#include "load/support_archives.h"
#include "release/version.h"

namespace ksched::load {
namespace {

constexpr std::size_t kDeepestList = 8;
constexpr std::string_view kListSuffix = "List";

// Those that ever existed went before Kubernetes 1.29.
bool isUnserved(TypeMeta type) {
  const std::string_view group = api::Kind{type.apiVersion}.group();
  if (group == "apps" || group == "batch" || group == "policy") return !type.apiVersion.ends_with("/v1");
  constexpr auto kWhole = std::to_array<std::string_view>(
      {"extensions/v1beta1", "autoscaling/v2beta1", "autoscaling/v2beta2", "node.k8s.io/v1beta1",
       "rbac.authorization.k8s.io/v1beta1", "apiextensions.k8s.io/v1beta1"});
  constexpr auto kOfBeta = std::to_array<std::string_view>(
      {"Ingress", "IngressClass", "PriorityClass", "StorageClass", "CSIDriver", "CSINode", "CSIStorageCapacity",
       "MutatingWebhookConfiguration", "ValidatingWebhookConfiguration"});
  return contains(kWhole, type.apiVersion) ||
         (type.apiVersion.ends_with(".k8s.io/v1beta1") && contains(kOfBeta, type.kind));
}

// As in kubectl, an item's own kind outranks that of its list.
TypeMeta typeAtCursor(doc::Reader& in, TypeMeta implied) {
  const std::string_view kind = peekString(in, "kind");
  if (kind.empty()) return implied;
  const std::string_view apiVersion = peekString(in, "apiVersion");
  return {apiVersion.empty() && kind == implied.kind ? implied.apiVersion : apiVersion, kind};
}

// kubectl's output for people is no YAML, or is YAML by accident.
void refuseOutputForPeople(const doc::Piece& piece) {
  const std::string_view text = piece.text;
  const auto refuse = [&piece](std::string_view what) {
    throw InputError(piece.start, concat("this is ", what, ", which leaves out what the scheduler reads; save `",
                                         dumpCommand(), "` instead"));
  };
  if (text.starts_with("Name:  ")) refuse("the output of `kubectl describe`");
  if (text.starts_with("NAME  ") || text.starts_with("NAMESPACE  ") || text.starts_with("LAST SEEN  ")) {
    refuse("a table from `kubectl get`");
  }
}

bool maySkipMalformed(doc::Reader& in, const KindEntry& entry) {
  if (entry.role == Role::Pod) {
    // The scheduler never sees a pod that has ended.
    const std::string_view phase = peekString(in, "status", "phase");
    return phase == "Succeeded" || phase == "Failed";
  }
  return entry.ifMalformed == IfMalformed::Warn ||
         (entry.ifMalformed == IfMalformed::WarnIfStored && looksStoredAtCursor(in));
}

// The kind in the same group that `type` may misspell.
const api::Kind* kindSpeltLike(TypeMeta type) {
  std::vector<std::string> neighbours;
  for (const KindEntry& entry : allKinds()) {
    if (entry.kind->group() == api::Kind{type.apiVersion}.group()) neighbours.emplace_back(entry.kind->name);
  }
  const std::vector<std::string> near = nearSpellings(type.kind, neighbours);
  return near.empty() ? nullptr : findKind(type.apiVersion, near[0])->kind;
}

bool holdsStrings(std::string_view field) {
  return contains(std::array{"labels", "annotations", "nodeSelector", "matchLabels", "selector"}, field);
}

// Rancher's collector writes both null and "" as "null".
void unquoteNulls(doc::Tree& tree) {
  for (doc::Tree& child : tree.children()) {
    unquoteNulls(child);
    if (!child.isString() || child.text() != "null") continue;
    const bool isText = holdsStrings(tree.key()) || tree.isArray() || child.key() == "storageClassName";
    child.reset(isText ? doc::Type::String : doc::Type::Null);
  }
}

}  // namespace

Batch PieceDecoder::decode(doc::Piece& piece, const Provenance& provenance) {
  provenance_ = provenance;
  try {
    refuseOutputForPeople(piece);
    fillBatch(piece, [this](doc::Reader& in) { readPiece(in); });
  } catch (const InputError&) {
    if (provenance.strayIn == nullptr) throw;
    return {.provenance = provenance, .failure = std::current_exception()};
  }
  if (postpone_) return {.continued = true, .provenance = provenance, .postponed = piece};
  return std::move(batch_);
}

void PieceDecoder::readPiece(doc::Reader& in) {
  while (!in.atEnd()) {
    if (provenance_.place.collector != Collector::Rancher) {
      readDocument(in, typeOfPlace(), 0);
      continue;
    }
    doc::Tree document = in.tree();
    unquoteNulls(document);
    doc::Reader clean(document);
    readDocument(clean, typeOfPlace(), 0);
  }
}

TypeMeta PieceDecoder::typeOfPlace() const {
  const api::Kind* kind = provenance_.place.kind;
  return kind != nullptr ? TypeMeta{kind->apiVersion, kind->name} : TypeMeta();
}

Batch PieceDecoder::decodePostponed(doc::Piece& piece, const ListType& list) {
  provenance_ = {};
  fillBatch(piece, [&](doc::Reader& in) { readList(in, {list.apiVersion, list.kind}, 0); });
  return std::move(batch_);
}

void PieceDecoder::fillBatch(doc::Piece& piece, const std::function<void(doc::Reader&)>& readAll) {
  piece_ = &piece;
  parser_.parse(piece, [&](doc::Reader& in) {
    batch_ = {.continued = piece.continued, .provenance = provenance_};
    postpone_ = false;
    try {
      readAll(in);
    } catch (const doc::ValueError& error) {
      throw error.about("");
    }
  });
  if (batch_.objects.empty()) return;
  batch_.warnings.insert(batch_.warnings.end(), piece.traces.changedKeys.begin(), piece.traces.changedKeys.end());
}

// Every reading function moves past the value at the cursor.
void PieceDecoder::readDocument(doc::Reader& in, TypeMeta implied, std::size_t depth) {
  if (depth > kDeepestList) in.fail(concat("Lists are nested more than ", kDeepestList, " deep"));
  if (in.isNull()) {
    in.skip();
    return;
  }
  if (in.type() == doc::Type::Array) return readItems(in, depth == 0 ? implied : TypeMeta(), depth);
  if (depth == 0 && piece_->continued) return readList(in, {peekString(in, "apiVersion"), peekString(in, "kind")}, 0);
  // A support archive's lists may have no kind, which its layout then tells.
  if (depth == 0 && !implied.kind.empty() && peekString(in, "kind").empty() && hasKey(in, "items")) {
    return readList(in, {}, 0);
  }
  const TypeMeta type = typeAtCursor(in, implied);
  if (type.kind.size() < kListSuffix.size() && kListSuffix.starts_with(type.kind) && hasKey(in, "items")) {
    return readWithoutKind(in, depth);
  }
  if (type.kind.empty() && readForeign(in)) return;
  if (type.kind.empty()) return readWithoutKind(in, depth);
  if (type.kind.ends_with(kListSuffix) && hasKey(in, "items")) return readList(in, type, depth);

  const std::size_t before = batch_.objects.size();
  readTyped(in, type);
  const bool inArchive = provenance_.strayIn != nullptr || provenance_.place.collector != Collector::None;
  if (depth > 0 || inArchive || batch_.objects.size() == before) return;
  api::Object& object = *batch_.objects.back();
  if (object.stored && api::controllerSpecOf(object) != nullptr && object.metadata.controller() == nullptr) {
    batch_.loneWorkloads.push_back(&object);
  }
}

void PieceDecoder::readList(doc::Reader& in, TypeMeta type, std::size_t depth) {
  TypeMeta item = type;
  item.kind.remove_suffix(item.kind.ends_with(kListSuffix) ? kListSuffix.size() : item.kind.size());
  if (depth == 0) batch_.list = {std::string(type.apiVersion), std::string(type.kind)};
  const TypeMeta implied = item.kind.empty() ? typeOfPlace() : item;
  bool cut = false;
  const doc::Reader::Mark start = in.mark();
  try {
    in.fields([&](std::string_view name) {
      if (name == "metadata") cut = !peekString(in, "continue").empty();
      if (name == "items" && !in.isNull()) readItems(in, implied, depth);
    });
  } catch (const doc::ValueError& error) {
    in.rewind(start);
    throw error.about(type.kind);
  }
  const KindEntry* entry = findKind(item.apiVersion, item.kind);
  if (entry != nullptr && !piece_->continued) (cut ? batch_.cutKinds : batch_.listedKinds).push_back(entry->kind);
}

void PieceDecoder::readItems(doc::Reader& in, TypeMeta implied, std::size_t depth) {
  in.items([&] {
    try {
      readDocument(in, implied, depth + 1);
    } catch (const doc::ValueError& error) {
      throw error.about("");  // its index in a slice would mislead
    }
  });
}

void PieceDecoder::readWithoutKind(doc::Reader& in, std::size_t depth) {
  const bool inArray = trimmed(piece_->text).starts_with('[');
  if (depth == 1 && piece_->continued && batch_.list.kind.empty() && !inArray) {
    postpone_ = true;
  } else if (const std::string version(peekString(in, "gitVersion")); !version.empty()) {
    batch_.serverVersion = release::emulatedVersion(version, peekString(in, "emulationMinor"));
  } else if (const std::string told(peekString(in, "info", "gitVersion")); !told.empty()) {
    batch_.serverVersion = release::emulatedVersion(told, peekString(in, "info", "emulationMinor"));
  } else if (hasKey(in, "clientVersion")) {
    const std::string binary(peekString(in, "serverVersion", "gitVersion"));
    batch_.serverVersion = release::emulatedVersion(binary, peekString(in, "serverVersion", "emulationMinor"));
  } else if (hasKey(in, "items")) {
    in.skip();  // to the end, where kubectl writes a List's kind
    in.fail("this List has no kind; was the file cut off?");
  } else if (!provenance_.named && !hasKey(in, "metadata")) {
    if (depth == 0) warn("SkippedDocument", in.origin(), "this is not a Kubernetes object; skipped");
  } else {
    in.fail(in.type() == doc::Type::Object ? "kind is missing"
                                           : concat("expected a Kubernetes object, found ", describe(in.type())));
  }
  in.skip();
}

bool PieceDecoder::readForeign(doc::Reader& in) {
  for (const KindEntry& entry : allKinds()) {
    if (entry.foreign.key.empty() || !hasKey(in, entry.foreign.key)) continue;
    const doc::Tree document = in.tree();
    batch_.objects.push_back(entry.foreign.read(document));
    batch_.objects.back()->origin = document.origin();
    return true;
  }
  return false;
}

void PieceDecoder::readTyped(doc::Reader& in, TypeMeta type) {
  const doc::Reader::Mark start = in.mark();
  noteRemovedVersion(in, type);
  const KindEntry* entry = resolveKind(in, type);
  if (entry == nullptr) return passOverUnknown(in, type);
  const std::vector<const api::Kind*>& only = options_.onlyKinds;
  if (!only.empty() && !contains(only, entry->kind)) {
    in.skip();
    return;
  }
  if (!type.apiVersion.empty() && !entry->readsVersion(type.apiVersion)) {
    warn(
        "SkippedObject", in.origin(),
        concat(describeAtCursor(in, type.kind), " of ", type.apiVersion, " is skipped: the versions that are read are ",
               listed(std::vector<std::string>(entry->versions.begin(), entry->versions.end()))));
    in.skip();
    return;
  }
  // A change to any annotation of a node is an event for the queue.
  Decoder from{.in = in,
               .apiVersion = type.apiVersion,
               .cache = &cache_,
               .keepsAllAnnotations = entry->kind == &api::Node::kKind};
  try {
    keep(readObject(*entry, from, options_.defaultNamespace), from);
  } catch (const doc::ValueError& error) {
    in.rewind(start);
    const InputError described = error.about(describeAtCursor(in, type.kind));
    if (!maySkipMalformed(in, *entry)) throw InputError(described);
    const bool isBuiltIn =
        entry->kind->group().find('.') == std::string_view::npos && entry->kind->apiVersion != api::kOwnApiVersion;
    warn("SkippedObject", {},
         concat(described.what(), "; skipped", isBuiltIn ? ", as it cannot affect scheduling" : ""));
    in.skip();
  }
}

void PieceDecoder::passOverUnknown(doc::Reader& in, TypeMeta type) {
  if (type.kind == "Status" && peekString(in, "status") == "Failure") {
    in.fail(concat("this is an error from the API server: ", goQuoted(peekString(in, "message"))));
  }
  const bool inArchive = provenance_.strayIn != nullptr || provenance_.place.collector != Collector::None;
  if (!inArchive && hasKey(in, "metadata") && !looksStoredAtCursor(in) && type.apiVersion != api::kOwnApiVersion)
    batch_.hasOtherManifests = true;
  if (type.apiVersion.starts_with("kustomize.config.k8s.io/")) {
    warn("SkippedObject", in.origin(), "a kustomization is not read; give the output of kubectl kustomize");
    batch_.refusals.push_back(batch_.warnings.back());
  }
  const auto isNameLetter = [](unsigned char letter) { return std::isalnum(letter) != 0; };
  const api::Kind* meant = kindNamedLike(type.apiVersion, type.kind);
  // What an API server has stored is of a real kind, however near to one of ours.
  if (meant == nullptr && !looksStoredAtCursor(in)) meant = kindSpeltLike(type);
  if (meant != nullptr || (!type.apiVersion.empty() && !std::ranges::all_of(type.kind, isNameLetter))) {
    warn("SkippedObject", in.origin(),
         concat(describeAtCursor(in, type.kind), " of ", type.apiVersion, " is skipped",
                meant != nullptr ? concat("; did you mean ", meant->name, " of ", meant->apiVersion, '?')
                                 : ": no kind is spelled so"));
    if (!looksStoredAtCursor(in)) batch_.refusals.push_back(batch_.warnings.back());
  }
  in.skip();
}

void PieceDecoder::noteRemovedVersion(doc::Reader& in, TypeMeta type) {
  if (type.apiVersion == "v1" || !isUnserved(type) || looksStoredAtCursor(in)) return;
  batch_.refusals.push_back({"RemovedVersion", concat(in.origin().prefix(), describeAtCursor(in, type.kind),
                                                      ": apiVersion: no supported release serves ", type.apiVersion)});
}

void PieceDecoder::keep(std::shared_ptr<api::Object> object, const Decoder& from) {
  for (const Remark& remark : from.remarks) {
    if (remark.code == "DuplicateKey" && piece_->traces.hasMergeKeys) continue;
    if (remark.code == "UnknownField" && object->stored) continue;
    const Warning warning{remark.code, concat(remark.origin.prefix(), describe(*object), ": ", remark.text)};
    if (remark.code != "RemovedField") batch_.warnings.push_back(warning);
    if (remark.code == "RemovedField" || remark.code == "UnknownField") batch_.refusals.push_back(warning);
  }
  if (object->metadata.name.empty() && !from.generateName.empty()) {
    batch_.unnamed.emplace_back(object.get(), from.generateName);
  }
  batch_.objects.push_back(std::move(object));
}

void PieceDecoder::warn(std::string code, const Origin& origin, const std::string& text) {
  batch_.warnings.push_back({std::move(code), origin.prefix() + text});
}

}  // namespace ksched::load
