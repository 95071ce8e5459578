#pragma once

#include <cstddef>
#include <cstdint>
#include <iosfwd>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/symbol.h"

// Text for people. All of it goes through a Page, so no control character from a snapshot reaches a terminal.
namespace ksched {

// The default is a pipe or a file: no colour, and lines as long as they come, so the bytes are stable.
struct Terminal {
  bool colour = false;
  std::size_t width = 0;  // 0: never wrap
  bool unicode = false;   // it can show block characters
};

enum class Style : std::uint8_t { Plain, Bold, Dim, Good, Bad, Caution };

// The text with control characters, direction overrides and bytes that are not UTF-8 spelled out, as in `\x1b`.
std::string printable(std::string_view text);

// Printable text in styles: `Text("node ") + Text(name, Style::Bold)`.
class Text {
 public:
  struct Span {
    std::string text;
    Style style;
  };

  Text() = default;
  Text(std::string_view text, Style style = Style::Plain) : spans_{{printable(text), style}} {}
  Text(const std::string& text, Style style = Style::Plain) : Text(std::string_view(text), style) {}
  Text(const char* text, Style style = Style::Plain) : Text(std::string_view(text), style) {}
  Text(Symbol text, Style style = Style::Plain) : Text(text.text(), style) {}

  Text& operator+=(const Text& more);
  friend Text operator+(Text text, const Text& more) {
    text += more;
    return text;
  }

  const std::vector<Span>& spans() const { return spans_; }
  std::size_t width() const;

 private:
  std::vector<Span> spans_;
};

enum class Align : std::uint8_t { Left, Right };

struct Column {
  std::string heading;
  Align align = Align::Left;
};

// Columns are two spaces apart, and the last one wraps. Headings are printed unless all are empty. A row may be short.
struct Table {
  std::vector<Column> columns;
  std::vector<std::vector<Text>> rows;
};

class Page {
 public:
  // `kubectlFlags` are those that the cluster was read with, as shell words.
  Page(std::ostream& out, Terminal terminal, std::string kubectlFlags = "")
      : out_(out), terminal_(terminal), kubectlFlags_(std::move(kubectlFlags)) {}

  // Never wrapped.
  void line(const Text& text, std::size_t indent = 0);
  // A line to paste into a shell. Each kubectl in it is aimed at the cluster that was read.
  void command(std::string_view shellLine, std::size_t indent = 0);
  // Wrapped at spaces to the terminal's width. Lines after the first are indented by `hanging` more.
  void paragraph(const Text& text, std::size_t indent = 0, std::size_t hanging = 0);
  // Prints nothing if there are no rows.
  void table(const Table& table, std::size_t indent = 0);
  // A share from 0 to 1, drawn `cells` wide.
  std::string bar(double share, std::size_t cells = 10) const;
  // One empty line before whatever is printed next, unless that is the first thing on the page.
  void gap() { gapWanted_ = true; }

 private:
  void startLine(std::size_t indent);
  void write(std::string_view text, Style style);
  void write(const Text& text);
  void writeWrapped(const Text& text, std::size_t column, std::size_t margin);
  void writeRow(const Table& table, const std::vector<Text>& cells, const std::vector<std::size_t>& widths,
                std::size_t indent);

  std::ostream& out_;
  Terminal terminal_;
  std::string kubectlFlags_;
  bool started_ = false;
  bool gapWanted_ = false;
};

}  // namespace ksched
