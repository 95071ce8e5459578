#include "load/objects.h"

#include <string>
#include <string_view>

#include "api/snapshot.h"
#include "base/input_error.h"
#include "base/text.h"
#include "doc/text_writer.h"
#include "fuzz/fuzz.h"
#include "load/load.h"
#include "snapshot/save.h"

// Any text is refused, or loads as objects that a saved snapshot gives back.
void ksched::fuzz::checkInput(std::string_view input) {
  const auto saved = [](const api::Snapshot& snapshot) {
    std::string bytes;
    snapshot::serialize(snapshot, doc::Format::Json, snapshot::Packing::Plain,
                        [&](std::string_view part) { bytes += part; });
    return bytes;
  };
  api::Snapshot first;
  try {
    first = load::loadText(input, "input");
  } catch (const InputError&) {
    return;
  }
  const std::string bytes = saved(first);
  try {
    require(load::loadText(bytes, "saved").objects.size() == first.objects.size(), "objects were lost from " + bytes);
  } catch (const InputError& error) {
    require(false, concat(error.what(), " in ", bytes));
  }
}
