#include "doc/parse.h"

#include <utility>

#include "doc/splitter.h"

namespace ksched::doc {
namespace {

void visitDocuments(Source& source, const std::function<void(Tree)>& visit) {
  std::vector<Tree> documents;
  Splitter splitter(source, Splitter::kWholeDocuments);
  PieceParser parser;
  for (Piece piece; splitter.next(piece);) {
    parser.parse(piece, [&](Reader& in) {
      documents.clear();
      while (!in.atEnd()) {
        if (Tree document = in.tree(); !document.isNull()) documents.push_back(std::move(document));
      }
    });
    for (Tree& document : documents) visit(std::move(document));
  }
}

std::vector<Tree> parseSource(Source& source) {
  std::vector<Tree> documents;
  visitDocuments(source, [&](Tree document) { documents.push_back(std::move(document)); });
  return documents;
}

Tree parseOnlyDocument(Source& source) {
  std::vector<Tree> documents = parseSource(source);
  if (documents.empty()) throw InputError({source.name()}, "the file is empty");
  if (documents.size() > 1) throw InputError(documents[1].origin(), "a second document starts here; expected one");
  return std::move(documents[0]);
}

}  // namespace

std::vector<Tree> parseText(std::string_view text, std::string_view name) { return parseSource(*openText(text, name)); }
std::vector<Tree> parseFile(const std::string& path) { return parseSource(*openFile(path)); }
void forEachDocument(const std::string& path, const std::function<void(Tree)>& visit) {
  visitDocuments(*openFile(path), visit);
}

Tree parseOneText(std::string_view text, std::string_view name) { return parseOnlyDocument(*openText(text, name)); }
Tree parseOneFile(const std::string& path) { return parseOnlyDocument(*openFile(path)); }

}  // namespace ksched::doc
