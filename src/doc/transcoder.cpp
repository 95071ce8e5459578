#include "doc/transcoder.h"

#include <yaml.h>

#include <algorithm>
#include <new>
#include <unordered_map>
#include <utility>
#include <vector>

#include "base/json_string.h"
#include "base/text.h"
#include "doc/json_text.h"
#include "doc/limits.h"
#include "doc/yaml_scalar.h"

namespace ksched::doc {
namespace {

// Text copied from a web page has these.
constexpr std::string_view kNoBreakSpace = "\xc2\xa0";
constexpr std::string_view kNoBreakCause = "this line has a no-break space (U+00A0); YAML takes only plain spaces";

// Says more than libyaml's message would.
std::string_view commonSlipIn(std::string_view line, bool failed) {
  const std::string_view indent = line.substr(0, line.find_first_not_of(" \t"));
  const std::string_view rest = line.substr(indent.size());
  if (rest.starts_with('#')) return "";
  if (rest.starts_with("```")) return "this is a Markdown fence; keep only what is inside it";
  if (rest.starts_with("//") || rest.starts_with("/*")) return "only # starts a comment";
  if (rest.starts_with("<<<<<<<")) return "this is the mark of a merge conflict";
  if (line.find(kNoBreakSpace) != std::string_view::npos) return kNoBreakCause;
  if (!failed) return "";
  if (rest.find("{{") != std::string_view::npos) return "this is a template; render it first, as with `helm template`";
  // JSON may be indented with tabs.
  const bool isJson = rest.find_first_of("\"{}[]") == 0;
  return !isJson && indent.find('\t') != std::string_view::npos ? "a tab indents this line; YAML takes only spaces"
                                                                : "";
}

std::string_view viewOf(const yaml_char_t* text) { return text != nullptr ? reinterpret_cast<const char*>(text) : ""; }

class Transcoder {
 public:
  Transcoder(std::string_view yaml, Origin start, std::string& json)
      : yaml_(yaml),
        start_(start),
        json_(json),
        aliasBudget_(std::min(kMaxPieceBytes, kAliasAllowanceBytes + kAliasGrowth * yaml.size())) {
    if (yaml_parser_initialize(&parser_) == 0) throw std::bad_alloc();
    yaml_parser_set_encoding(&parser_, YAML_UTF8_ENCODING);
    yaml_parser_set_input_string(&parser_, reinterpret_cast<const unsigned char*>(yaml.data()), yaml.size());
  }
  Transcoder(const Transcoder&) = delete;
  ~Transcoder() {
    yaml_event_delete(&event_);
    yaml_parser_delete(&parser_);
  }

  YamlTraces run() {
    while (next() != YAML_STREAM_END_EVENT) {
      if (event_.type != YAML_DOCUMENT_START_EVENT) continue;
      anchors_.clear();
      next();
      value(0);
      json_ += ' ';
    }
    return std::move(traces_);
  }

 private:
  yaml_event_type_t next() {
    yaml_event_delete(&event_);
    if (yaml_parser_parse(&parser_, &event_) == 0) failToParse();
    return event_.type;
  }

  void value(std::size_t depth) {
    if (depth > kMaxDepth) failLimit(concat("values are nested more than ", kMaxDepth, " deep"));
    catchUp();
    if (event_.type == YAML_ALIAS_EVENT) return alias();
    const std::size_t begin = json_.size();
    const std::string anchor(anchorName());
    if (event_.type == YAML_SCALAR_EVENT) {
      scalar();
    } else if (event_.type == YAML_SEQUENCE_START_EVENT) {
      sequence(depth);
    } else {
      mapping(depth);
    }
    if (anchor.empty()) return;
    spend(json_.size() - begin);
    anchors_[anchor] = onOneLine(begin);
  }

  void scalar() {
    const std::string_view text = scalarText();
    const std::string_view tag = viewOf(event_.data.scalar.tag);
    const bool typed =
        tag.empty() ? event_.data.scalar.style == YAML_PLAIN_SCALAR_STYLE
                    : tag == YAML_INT_TAG || tag == YAML_FLOAT_TAG || tag == YAML_BOOL_TAG || tag == YAML_NULL_TAG;
    if (!typed || !resolvePlainScalar(text, json_)) appendJsonString(json_, text);
  }

  void sequence(std::size_t depth) {
    json_ += '[';
    for (bool first = true; next() != YAML_SEQUENCE_END_EVENT; first = false) {
      if (!first) json_ += ',';
      value(depth + 1);
    }
    json_ += ']';
  }

  void mapping(std::size_t depth) {
    json_ += '{';
    bool first = true;
    while (next() != YAML_MAPPING_END_EVENT) {
      if (event_.type == YAML_SCALAR_EVENT && event_.data.scalar.plain_implicit != 0 && scalarText() == "<<") {
        merge(depth, first);
        continue;
      }
      if (!first) json_ += ',';
      first = false;
      key(depth);
      next();
      value(depth + 1);
    }
    json_ += '}';
  }

  // A key that resolves to a number or a boolean becomes the text of that.
  void key(std::size_t depth) {
    catchUp();
    const std::size_t begin = json_.size();
    if (event_.type == YAML_SCALAR_EVENT || event_.type == YAML_ALIAS_EVENT) value(depth);
    if (json_.size() == begin || json_[begin] == '{' || json_[begin] == '[') fail("a key must be a string");
    const std::string_view written = event_.type == YAML_SCALAR_EVENT ? scalarText() : "";
    if (written.starts_with(kNoBreakSpace) && event_.data.scalar.plain_implicit != 0) fail(std::string(kNoBreakCause));
    if (json_[begin] != '"') {
      if (const std::string read = json_.substr(begin); !written.empty() && read != written) {
        traces_.changedKeys.push_back({"ChangedKey", concat(originAt(event_.start_mark.line).prefix(), "the key ",
                                                            written, " is read as ", read, "; put it in quotes")});
      }
      json_.insert(begin, 1, '"');
      json_ += '"';
    }
    json_ += ':';
  }

  // Of several maps the first wins, so it is written last.
  void merge(std::size_t depth, bool& first) {
    traces_.hasMergeKeys = true;
    std::vector<std::string> maps;
    const auto takeMap = [&] {
      const std::size_t begin = json_.size();
      const std::size_t line = line_;
      value(depth + 1);
      maps.push_back(onOneLine(begin));
      json_.resize(begin);
      line_ = line;
      if (!maps.back().starts_with('{')) fail("`<<` takes a map or a list of maps");
    };
    if (next() == YAML_SEQUENCE_START_EVENT) {
      while (next() != YAML_SEQUENCE_END_EVENT) takeMap();
    } else {
      takeMap();
    }
    for (auto map = maps.rbegin(); map != maps.rend(); ++map) {
      if (*map == "{}") continue;
      if (!first) json_ += ',';
      first = false;
      json_.append(*map, 1, map->size() - 2);
    }
  }

  void alias() {
    const std::string name(viewOf(event_.data.alias.anchor));
    const auto known = anchors_.find(name);
    if (known == anchors_.end()) fail(concat("the alias *", name, " has no anchor before it in this document"));
    spend(known->second.size());
    json_ += known->second;
  }

  void spend(std::size_t bytes) {
    if (bytes > aliasBudget_)
      failLimit(concat("aliases make the document more than ", kAliasGrowth, " times as large"));
    aliasBudget_ -= bytes;
  }

  std::string onOneLine(std::size_t begin) const {
    std::string text = json_.substr(begin);
    std::erase(text, '\n');
    return text;
  }

  void catchUp() {
    for (; line_ < event_.start_mark.line; ++line_) json_ += '\n';
  }

  std::string_view scalarText() const {
    return {reinterpret_cast<const char*>(event_.data.scalar.value), event_.data.scalar.length};
  }

  std::string_view anchorName() const {
    if (event_.type == YAML_SCALAR_EVENT) return viewOf(event_.data.scalar.anchor);
    return viewOf(event_.type == YAML_SEQUENCE_START_EVENT ? event_.data.sequence_start.anchor
                                                           : event_.data.mapping_start.anchor);
  }

  [[noreturn]] void failToParse() const {
    if (parser_.error == YAML_MEMORY_ERROR) throw std::bad_alloc();
    const std::size_t line = parser_.error == YAML_READER_ERROR ? countNewlines(yaml_.substr(0, parser_.problem_offset))
                                                                : parser_.problem_mark.line;
    std::string cause = parser_.problem;
    if (parser_.context != nullptr) {
      cause += concat(' ', parser_.context);
      if (parser_.context_mark.line != line) cause += concat(" from line ", start_.line + parser_.context_mark.line);
    }
    const auto startsCharacter = [](char byte) { return (byte & 0xc0) != 0x80; };
    const bool atEnd = std::cmp_equal(parser_.problem_mark.index, std::ranges::count_if(yaml_, startsCharacter));
    const bool inQuotes = cause.starts_with("found unexpected end of stream");
    if (!atEnd || (parser_.flow_level == 0 && !inQuotes)) failAt(line, cause);
    if (!inQuotes) cause = "the text ends before its brackets are closed";
    const std::size_t lastLine = countNewlines(yaml_.substr(0, yaml_.find_last_not_of(" \t\r\n")));
    throw InputError(originAt(lastLine), cause + "; was the file cut off?");
  }

  [[noreturn]] void fail(const std::string& cause) const { failAt(event_.start_mark.line, cause); }

  [[noreturn]] void failLimit(const std::string& cause) const {
    throw InputError(originAt(event_.start_mark.line), cause);
  }

  // A line can be wrong in a way that shows only on the next, and a heading only further down.
  [[noreturn]] void failAt(std::size_t line, const std::string& cause) const {
    for (const std::size_t suspect : {line, line - std::min<std::size_t>(line, 1), std::size_t{0}}) {
      std::string_view source = yaml_;
      for (std::size_t i = 0; i < suspect; ++i)
        source.remove_prefix(std::min(source.find('\n'), source.size() - 1) + 1);
      const std::string_view slip = commonSlipIn(source.substr(0, source.find('\n')), suspect == line);
      if (!slip.empty()) throw InputError(originAt(suspect), std::string(slip));
    }
    throw InputError(originAt(line), cause);
  }

  Origin originAt(std::size_t line) const { return {start_.file, start_.line + static_cast<std::uint32_t>(line)}; }

  const std::string_view yaml_;
  const Origin start_;
  std::string& json_;
  std::size_t aliasBudget_;
  yaml_parser_t parser_{};
  yaml_event_t event_{};
  std::unordered_map<std::string, std::string> anchors_;
  std::size_t line_ = 0;
  YamlTraces traces_;
};

}  // namespace

YamlTraces transcode(std::string_view yaml, Origin start, std::string& json) {
  json.clear();
  return yaml.empty() ? YamlTraces() : Transcoder(yaml, start, json).run();
}

}  // namespace ksched::doc
