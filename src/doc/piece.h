#pragma once

#include <functional>
#include <string>

#include "base/input_error.h"
#include "doc/reader.h"
#include "doc/transcoder.h"

namespace ksched::doc {

// A document that can be parsed by itself. A long List comes as several, each with the List's opening lines and some
// of its items.
struct Piece {
  std::string text;
  Origin start;
  bool isJson = false;
  bool continued = false;  // the next piece has more of this List
  YamlTraces traces;
};

// Parses pieces on one thread, and keeps its buffers between them.
class PieceParser {
 public:
  // Leaves the piece as JSON, and calls `readAll` with the cursor on its first document. What only looked like JSON
  // is read again as YAML, so `readAll` must be able to start over.
  void parse(Piece& piece, const std::function<void(Reader&)>& readAll);

 private:
  Reader reader_;
  std::string spare_;  // the next JSON is written here, and swapped with the piece's YAML
};

}  // namespace ksched::doc
