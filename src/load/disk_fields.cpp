#include <array>

#include "load/core_fields.h"

namespace ksched::load {
namespace {

std::string_view idFieldOf(api::Disk::Type type) {
  constexpr std::array<std::string_view, 9> kNames{"volumeID", "pdName",     "diskURI", "shareName", "volumeID",
                                                   "volumeID", "volumePath", "iqn",     "image"};
  return kNames[static_cast<std::size_t>(type)];
}

}  // namespace

void readDisk(Decoder& from, api::Disk::Type type, Shared<api::Disk>& disk) {
  const bool held = disk.isSet() && disk->type == type;
  if (from.in.isNull()) {
    if (held) disk = {};
    return;
  }
  api::Disk read = held ? *disk : api::Disk{.type = type};
  from.in.fields([&](std::string_view name) {
    if (name == idFieldOf(type)) readValue(from, read.id);
    if (name == "readOnly") readValue(from, read.readOnly);
    if (name == "pool") readValue(from, read.pool);
    if (name == "monitors") readValue(from, read.monitors);
  });
  disk = std::move(read);
}

doc::Tree diskTree(api::Disk::Type type, const Shared<api::Disk>& disk) {
  if (!disk.isSet() || disk->type != type) return {};
  doc::Tree tree = doc::Tree::object();
  tree.add(idFieldOf(type), treeOf(disk->id));
  if (disk->readOnly) tree.add("readOnly", doc::Tree::boolean(true));
  if (!disk->pool.empty()) tree.add("pool", treeOf(disk->pool));
  if (!disk->monitors.empty()) tree.add("monitors", treeOf(disk->monitors));
  return tree;
}

}  // namespace ksched::load
