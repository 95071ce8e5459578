#include <gtest/gtest.h>

#include <array>
#include <string>
#include <vector>

#include "base/random.h"
#include "doc/json_text.h"
#include "doc/parse.h"
#include "doc/printed_yaml.h"
#include "doc/source.h"
#include "doc/splitter.h"
#include "doc/text_writer.h"
#include "doc/transcoder.h"
#include "doc/tree.h"
#include "load/load.h"
#include "load/objects.h"

namespace ksched::doc {
namespace {

std::string awkwardText(Random& random) {
  static constexpr auto kParts = std::to_array<std::string_view>({"a",
                                                                  "web",
                                                                  "yes",
                                                                  "null",
                                                                  "~",
                                                                  "010",
                                                                  "1e3",
                                                                  "1.10",
                                                                  " ",
                                                                  ": ",
                                                                  ":",
                                                                  " #",
                                                                  "- ",
                                                                  "---",
                                                                  "...",
                                                                  "\"",
                                                                  "'",
                                                                  "\\",
                                                                  "\n",
                                                                  "\t",
                                                                  "\r",
                                                                  "{",
                                                                  "}",
                                                                  "[",
                                                                  "]",
                                                                  ",",
                                                                  "&a",
                                                                  "*",
                                                                  "!",
                                                                  "|",
                                                                  "<<",
                                                                  "%",
                                                                  "é",
                                                                  "😀",
                                                                  "\x01",
                                                                  "\xc2\x85",
                                                                  "\xe2\x80\xa8",
                                                                  "\xef\xbb\xbf",
                                                                  "kind:",
                                                                  "==== START logs for "});
  std::string text;
  for (std::size_t parts = random.below(4); parts > 0; --parts) text += kParts[random.below(kParts.size())];
  return text;
}

Tree awkwardValue(Random& random, int depth) {
  switch (random.below(depth == 0 ? 5 : 8)) {
    case 0:
      return random.below(2) == 0 ? Tree() : Tree::boolean(random.below(2) == 0);
    case 1:
      return Tree::integer(static_cast<std::int64_t>(random.next()) >> random.below(64));
    case 5: {
      Tree list = Tree::array();
      for (std::size_t count = random.below(4); count > 0; --count) list.add(awkwardValue(random, depth - 1));
      return list;
    }
    case 6:
    case 7: {
      Tree map = Tree::object();
      for (std::size_t count = random.below(4); count > 0; --count) {
        const std::string key = awkwardText(random);
        map.set(key, awkwardValue(random, depth - 1));
      }
      return map;
    }
    default:
      return Tree::string(awkwardText(random));
  }
}

Tree awkwardList(Random& random) {
  Tree items = Tree::array();
  for (std::size_t count = 2 + random.below(4); count > 0; --count) {
    items.add(Tree::object()).add("value", awkwardValue(random, 3));
  }
  Tree list = Tree::object();
  list.add("apiVersion", Tree::string("v1"));
  list.add("items", std::move(items));
  list.add("kind", Tree::string("List"));
  return list;
}

std::string unpacked(const std::string& path) {
  std::string text(8U << 20, '\0');
  text.resize(openFile(path)->read(text.data(), text.size()));
  return text;
}

TEST(Documents, ReadBackAlikeFromYamlAndJson) {
  for (std::uint64_t seed = 0; seed < 400; ++seed) {
    Random random(seed);
    const Tree list = awkwardList(random);
    for (const Format format : {Format::Json, Format::CompactJson, Format::Yaml}) {
      const std::string text = toString(list, format);
      SCOPED_TRACE(concat("seed ", seed, '\n', text));
      Tree read;
      ASSERT_NO_THROW(read = parseOneText(text));
      ASSERT_TRUE(read == list);
    }
  }
}

// YAML allows a plain key 1,024 characters, quotes and escapes included.
TEST(Documents, LongKeysReadBack) {
  for (const std::string& key : {std::string(1024, 'a'), std::string(1025, 'a'), std::string(600, '\n')}) {
    Tree map = Tree::object();
    map.add("outer", Tree::object()).add(key, Tree::integer(1));
    EXPECT_TRUE(parseOneText(toString(map, Format::Yaml)) == map) << key.size();
  }
}

TEST(Documents, SlicesOfAListHoldItsItemsOnTheirLines) {
  for (std::uint64_t seed = 0; seed < 200; ++seed) {
    Random random(seed);
    const Tree list = awkwardList(random);
    for (const Format format : {Format::Json, Format::CompactJson, Format::Yaml}) {
      const std::string text = toString(list, format);
      const Tree whole = parseOneText(text);
      const std::unique_ptr<Source> source = openText(text, "input");
      Splitter splitter(*source, 1);
      PieceParser parser;
      std::size_t slices = 0, items = 0;
      for (Piece piece; splitter.next(piece); ++slices) {
        Tree slice;
        parser.parse(piece, [&](Reader& in) { slice = in.tree(); });
        for (const Tree& item : slice["items"]) {
          const Tree& wanted = whole["items"].children().at(items++);
          ASSERT_TRUE(item == wanted) << text;
          ASSERT_EQ(item.origin().line, wanted.origin().line) << text;
        }
      }
      ASSERT_EQ(items, list["items"].size()) << text;
      // What may be an anchor keeps the rest of a YAML list together.
      ASSERT_TRUE(slices == items || (format == Format::Yaml && text.find('&') != std::string::npos)) << text;
    }
  }
}

TEST(Documents, WhatOnlyResemblesAListIsNotSliced) {
  for (const std::string_view text :
       {R"({"a\"items": [{}, {}]})", R"({"a": 1, +"items": [{}, {}]})", "items:\n  some text\n  - more\n",
        "items:\n- a\rother:\n- b\n", "items:\n- a\u2028other:\n- b\n"}) {
    const std::unique_ptr<Source> source = openText(text, "input");
    Piece piece;
    ASSERT_TRUE(Splitter(*source, 1).next(piece));
    EXPECT_EQ(piece.text, text);
  }
}

TEST(Documents, TheSampleClusterIsTheSameInYamlAndJson) {
  const api::Snapshot json = load::loadSnapshot({"fixtures/cluster/get.json.gz"});
  const api::Snapshot yaml = load::loadSnapshot({"fixtures/cluster/get.yaml.gz"});
  ASSERT_EQ(json.objects.size(), 197U);
  ASSERT_EQ(yaml.objects.size(), json.objects.size());
  for (std::size_t i = 0; i < json.objects.size(); ++i) {
    EXPECT_EQ(toString(load::encodeObject(*yaml.objects[i])), toString(load::encodeObject(*json.objects[i])));
  }
}

TEST(PrintedYaml, TakesWhatKubectlPrints) {
  for (const std::string_view name : {"get", "get-managed-fields", "events"}) {
    const std::string yaml = unpacked(concat("fixtures/cluster/", name, ".yaml.gz"));
    std::string quick, full;
    ASSERT_TRUE(transcodePrinted(yaml, quick)) << name;
    transcode(yaml, {}, full);
    EXPECT_TRUE(quick == full) << name;
  }
}

TEST(PrintedYaml, AgreesWithLibyamlOnDamagedText) {
  const std::string sound =
      "a:\n  b: plain text\n    goes on\n\n    here\n  'c''s': 'one\n    two' # why\nlist:\n- x: 010\n  z: |\n    "
      "line\n\n"
      "     more\n-\n- - \"q\\n\\\n    \\ r\"\n  - {}\n-   k:\n    - --flag\nnone:\nlast: |-\n  end\n";
  std::size_t taken = 0;
  for (std::uint64_t seed = 0; seed < 5000; ++seed) {
    Random random(seed);
    std::string yaml = sound;
    for (std::size_t changes = seed % 3; changes > 0; --changes) {
      const std::size_t at = random.below(yaml.size());
      const std::size_t length = random.below(3);
      yaml.replace(at, length, random.below(2) == 0 ? awkwardText(random) : "");
    }
    std::string quick, full;
    if (!isUtf8(yaml) || !transcodePrinted(yaml, quick)) continue;
    ++taken;
    ASSERT_NO_THROW(transcode(yaml, {}, full)) << yaml;
    ASSERT_EQ(quick, full) << yaml;
  }
  EXPECT_GT(taken, 2000U);
}

// Where a List is cut off between two items, what is left is valid YAML.
TEST(Documents, ACaptureThatIsCutOffIsRefused) {
  Random random(1);
  for (const std::string_view name : {"get-one-namespace.yaml", "get.json", "raw-nodes.json"}) {
    const std::string text = unpacked(concat("fixtures/cluster/", name, ".gz"));
    for (int cut = 0; cut < 20; ++cut) {
      const std::size_t size = 1 + random.below(std::min<std::size_t>(text.size() - 60, 400'000));
      EXPECT_THROW(load::loadText(text.substr(0, size)), InputError) << name << " cut to " << size;
    }
  }
}

}  // namespace
}  // namespace ksched::doc
