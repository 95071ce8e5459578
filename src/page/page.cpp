#include "page/page.h"

#include <utf8proc.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <ostream>
#include <rang.hpp>

#include "base/text.h"
#include "base/utf8.h"
#include "page/kubectl_flags.h"

namespace ksched {
namespace {

constexpr std::size_t kColumnGap = 2;
// Below this much room, wrapping reads worse than a long line.
constexpr std::size_t kNarrowestColumn = 20;

// `text` is printable, and so UTF-8.
std::size_t widthOf(std::string_view text) {
  std::size_t width = 0;
  while (!text.empty()) {
    const Character first = firstCharacter(text);
    width += static_cast<std::size_t>(utf8proc_charwidth(static_cast<utf8proc_int32_t>(first.code)));
    text.remove_prefix(std::max<std::size_t>(first.length, 1));
  }
  return width;
}

// The length of the character that starts `text`, or 0 if it is not UTF-8 or would steer a terminal.
std::size_t printableLength(std::string_view text) {
  const Character first = firstCharacter(text);
  const auto within = [&](char32_t low, char32_t high) { return first.code >= low && first.code <= high; };
  const bool isControl = first.code < 0x20 || within(0x7f, 0x9f);
  const bool steersLayout = within(0x2028, 0x202e) || within(0x2066, 0x2069);
  return isControl || steersLayout || within(0xfffe, 0xffff) ? 0 : first.length;
}

void startStyle(std::ostream& out, Style style) {
  // The Page has decided that this stream takes colour; rang would decide again, for the standard streams alone.
  rang::setControlMode(rang::control::Force);
  switch (style) {
    case Style::Plain:
      break;
    case Style::Bold:
      out << rang::style::bold;
      break;
    case Style::Dim:
      out << rang::style::dim;
      break;
    case Style::Good:
      out << rang::fg::green;
      break;
    case Style::Bad:
      out << rang::fg::red;
      break;
    case Style::Caution:
      out << rang::fg::yellow;
      break;
  }
}

}  // namespace

std::string printable(std::string_view text) {
  std::string out;
  out.reserve(text.size());
  while (!text.empty()) {
    const std::size_t length = printableLength(text);
    const auto byte = static_cast<unsigned char>(text[0]);
    if (length > 0) {
      out += text.substr(0, length);
    } else if (byte == '\n') {
      out += "\\n";
    } else {
      out += concat("\\x", hexByte(byte));
    }
    text.remove_prefix(std::max<std::size_t>(length, 1));
  }
  return out;
}

Text& Text::operator+=(const Text& more) {
  spans_.insert(spans_.end(), more.spans_.begin(), more.spans_.end());
  return *this;
}

std::size_t Text::width() const {
  std::size_t total = 0;
  for (const Span& span : spans_) total += widthOf(span.text);
  return total;
}

void Page::line(const Text& text, std::size_t indent) {
  startLine(indent);
  write(text);
  out_ << '\n';
}

void Page::command(std::string_view shellLine, std::size_t indent) {
  line(withKubectlFlags(shellLine, kubectlFlags_), indent);
}

void Page::paragraph(const Text& text, std::size_t indent, std::size_t hanging) {
  startLine(indent);
  writeWrapped(text, indent, indent + hanging);
  out_ << '\n';
}

void Page::table(const Table& table, std::size_t indent) {
  if (table.rows.empty()) return;
  std::vector<Text> headings;
  std::vector<std::size_t> widths;
  for (const Column& column : table.columns) {
    headings.emplace_back(column.heading, Style::Bold);
    widths.push_back(headings.back().width());
  }
  const bool headed = std::any_of(widths.begin(), widths.end(), [](std::size_t width) { return width > 0; });
  for (const std::vector<Text>& row : table.rows) {
    for (std::size_t i = 0; i < row.size(); ++i) widths.at(i) = std::max(widths.at(i), row[i].width());
  }
  if (headed) writeRow(table, headings, widths, indent);
  for (const std::vector<Text>& row : table.rows) writeRow(table, row, widths, indent);
}

void Page::writeRow(const Table& table, const std::vector<Text>& cells, const std::vector<std::size_t>& widths,
                    std::size_t indent) {
  startLine(0);
  std::size_t written = 0;
  std::size_t left = indent;
  for (std::size_t i = 0; i < cells.size(); ++i) {
    const std::size_t width = cells[i].width();
    if (width > 0) {
      const std::size_t start = table.columns[i].align == Align::Right ? left + widths[i] - width : left;
      out_ << std::string(start - written, ' ');
      i + 1 == widths.size() ? writeWrapped(cells[i], start, start) : write(cells[i]);
      written = start + width;
    }
    if (widths[i] > 0) left += widths[i] + kColumnGap;
  }
  out_ << '\n';
}

std::string Page::bar(double share, std::size_t cells) const {
  constexpr std::array<std::string_view, 8> kEighths{"░", "▏", "▎", "▍", "▌", "▋", "▊", "▉"};
  const auto eighths =
      static_cast<std::size_t>(std::lround(std::clamp(share, 0.0, 1.0) * 8 * static_cast<double>(cells)));
  std::string drawn;
  for (std::size_t cell = 0; cell < cells; ++cell) {
    const std::size_t filled = eighths - std::min(eighths, 8 * cell);
    drawn += !terminal_.unicode ? (filled >= 4 ? "#" : ".") : filled >= 8 ? "█" : kEighths[filled];
  }
  return drawn;
}

void Page::startLine(std::size_t indent) {
  if (gapWanted_ && started_) out_ << '\n';
  gapWanted_ = false;
  started_ = true;
  out_ << std::string(indent, ' ');
}

void Page::write(std::string_view text, Style style) {
  const bool styled = terminal_.colour && style != Style::Plain && !text.empty();
  if (styled) startStyle(out_, style);
  out_ << text;
  if (styled) out_ << rang::style::reset;
}

void Page::write(const Text& text) {
  for (const Text::Span& span : text.spans()) write(span.text, span.style);
}

void Page::writeWrapped(const Text& text, std::size_t column, std::size_t margin) {
  if (terminal_.width < margin + kNarrowestColumn || column + text.width() <= terminal_.width) {
    write(text);
    return;
  }
  std::vector<Text> words(1);  // a word may be in several styles
  for (const Text::Span& span : text.spans()) {
    const std::vector<std::string_view> pieces = split(span.text, " ");
    for (std::size_t i = 0; i < pieces.size(); ++i) {
      if (i > 0) words.emplace_back();
      words.back() += Text(pieces[i], span.style);
    }
  }
  for (std::size_t i = 0; i < words.size(); ++i) {
    if (i > 0 && column + 1 + words[i].width() > terminal_.width) {
      out_ << '\n' << std::string(margin, ' ');
      column = margin;
    } else if (i > 0) {
      out_ << ' ';
      ++column;
    }
    write(words[i]);
    column += words[i].width();
  }
}

}  // namespace ksched
