#include "load/decoder.h"

#include "base/text.h"

namespace ksched::load {

void Decoder::remarkOnDuplicate(std::string_view key) {
  remarks.push_back({in.origin(), "DuplicateKey", concat(goQuoted(key), " is given twice; the last one counts")});
}

void Decoder::remarkOnNull(std::string_view key) {
  remarks.push_back(
      {in.origin(), "NullValue", concat(goQuoted(key), " has no value, and is left out as `kubectl apply` does")});
}

}  // namespace ksched::load
