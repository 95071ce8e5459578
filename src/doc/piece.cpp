#include "doc/piece.h"

#include "doc/json_text.h"
#include "doc/printed_yaml.h"
#include "doc/stray_text.h"

namespace ksched::doc {

void PieceParser::parse(Piece& piece, const std::function<void(Reader&)>& readAll) {
  if (piece.isJson) {
    try {
      reader_.open(piece.text, piece.start);
      return readAll(reader_);
    } catch (const SyntaxError&) {
      // As in kubectl, YAML gets a try: it allows a trailing comma and comments, and names the line of an error.
      piece.isJson = false;
    }
  }
  repairUtf8(piece.text);
  try {
    if (!transcodePrinted(piece.text, spare_)) piece.traces = transcode(piece.text, piece.start, spare_);
    piece.text.swap(spare_);
    piece.isJson = true;
    reader_.open(piece.text, piece.start);
    readAll(reader_);
  } catch (const InputError&) {
    refuseStrayText(piece.isJson ? spare_ : piece.text, piece.start);
    throw;
  }
}

}  // namespace ksched::doc
