#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "api/object.h"
#include "base/input_error.h"
#include "doc/reader.h"

namespace ksched::load {

class SubtreeCache;

// Something odd in an object that can be read all the same.
struct Remark {
  Origin origin;
  std::string code;
  std::string text;
};

// What reading one object needs and finds out.
struct Decoder {
  doc::Reader& in;
  std::string_view apiVersion;    // of the object, for converting older versions
  SubtreeCache* cache = nullptr;  // null to share nothing
  bool keepsAllAnnotations = true;
  bool strict = false;  // an unknown field is an error; a Fields list turns it on for itself and all below it
  bool stored = false;  // the metadata shows that an API server has stored the object
  // That of the object itself, which alone sets generateName. A template has metadata too.
  const api::ObjectMeta* ownMetadata = nullptr;
  Symbol generateName;
  std::vector<Remark> remarks;

  // Of the member at the cursor.
  void remarkOnDuplicate(std::string_view key);
  void remarkOnNull(std::string_view key);
};

}  // namespace ksched::load
