#pragma once

namespace ksched {

// Unlike operator[], it adds nothing to the map.
template <class Map>
const auto& entryOrEmpty(const Map& map, const typename Map::key_type& key) {
  static const typename Map::mapped_type empty{};
  const auto entry = map.find(key);
  return entry != map.end() ? entry->second : empty;
}

}  // namespace ksched
