#include "doc/splitter.h"

#include <optional>

#include "fuzz/fuzz.h"

namespace ksched::fuzz {
namespace {

// Returns the rest of the document. As in the loader, every `items` counts, where a Tree would keep only the last.
doc::Tree takeItems(doc::Reader& in, std::vector<doc::Tree>& items) {
  if (in.type() != doc::Type::Object) return in.tree();
  doc::Tree rest = doc::Tree::object();
  in.fields([&](std::string_view name) {
    const std::string key(name);
    doc::Tree value = in.tree();
    if (key == "items") {
      items.insert(items.end(), value.begin(), value.end());
    } else {
      rest.set(key, std::move(value));
    }
  });
  return rest;
}

// The items of each List, then its other members. Nothing if the text is refused.
std::optional<std::vector<doc::Tree>> contentsOf(std::string_view text, std::size_t sliceBytes) {
  std::vector<doc::Tree> contents;
  try {
    const std::unique_ptr<doc::Source> source = doc::openText(text, "input");
    doc::Splitter splitter(*source, sliceBytes);
    doc::PieceParser parser;
    for (doc::Piece piece; splitter.next(piece);) {
      const std::size_t before = contents.size();
      parser.parse(piece, [&](doc::Reader& in) {
        contents.resize(before);
        while (!in.atEnd()) {
          doc::Tree document = takeItems(in, contents);
          if (!piece.continued) contents.push_back(std::move(document));
        }
      });
    }
  } catch (const InputError&) {
    return std::nullopt;
  } catch (const doc::ValueError&) {
    return std::nullopt;
  }
  return contents;
}

}  // namespace

// Cutting a List between all its items changes no value. It may refuse what only the whole could make sense of.
void checkInput(std::string_view input) {
  const auto whole = contentsOf(input, doc::Splitter::kWholeDocuments);
  const auto sliced = contentsOf(input, 1);
  require(!whole || !sliced || *whole == *sliced, "the slices hold other values than the whole");
}

}  // namespace ksched::fuzz
