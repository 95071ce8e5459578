#include "live/proxy.h"

#include <httplib.h>

#include <algorithm>
#include <cctype>
#include <csignal>
#include <thread>
#include <utility>

#include "doc/parse.h"

namespace ksched::live {
namespace {

// Go's regular expressions have no negation.
constexpr std::string_view kAllButGet = "^([^G]|G[^E]|GE[^T]|GET.|GE?$)";
constexpr int kTooManyRequests = 429;
constexpr int kInternalError = 500;
constexpr int kBadGateway = 502;
constexpr int kMostRetries = 10;  // as client-go's rest.Request
constexpr std::int64_t kLongestRetrySeconds = 60;
constexpr std::size_t kLongestQuote = 300;
constexpr std::chrono::hours kLongestSilence{24};

// Null unless `body` is a Status of the API.
doc::Tree statusIn(const std::string& body) {
  try {
    doc::Tree status = body.starts_with('{') ? doc::parseOneText(body) : doc::Tree();
    return status["kind"].text() == "Status" ? status : doc::Tree();
  } catch (const InputError&) {
    return {};
  }
}

Reply refusalOf(int code, const std::string& body) {
  const auto status = static_cast<Status>(code);
  if (status == Status::Unauthorized) return {.status = status, .cause = "you must be logged in to the server"};
  if (const doc::Tree told = statusIn(body); !told.isNull()) {
    const std::string& reason = told["reason"].text();
    return {
        .status = status,
        .cause = concat("Error from server (", reason.empty() ? concat(code) : reason, "): ", told["message"].text())};
  }
  const std::string text(body.starts_with('<') ? "" : body.substr(0, std::min(body.find('\n'), kLongestQuote)));
  // So the proxy itself says that it could not log in or reach the server.
  if (code == kInternalError || code == kBadGateway) return {.cause = text.empty() ? concat("HTTP ", code) : text};
  return {.status = status, .cause = concat("HTTP ", code, text.empty() ? "" : ": ", text)};
}

struct Attempt {
  Reply reply;
  std::optional<std::chrono::seconds> retryAfter;
};

Attempt attemptGet(const std::string& socket, const std::string& target, Clock::time_point deadline) {
  httplib::Client client(socket, 0);
  client.set_address_family(AF_UNIX);
  client.set_read_timeout(std::clamp<Clock::duration>(deadline - Clock::now(), {}, kLongestSilence) +
                          std::chrono::milliseconds(1));
  std::string body;
  const httplib::Result result = client.Get(target, {{"Host", "localhost"}, {"Accept", "application/json"}},
                                            [&](const char* bytes, std::size_t count) {
                                              body.append(bytes, count);
                                              return Clock::now() < deadline;
                                            });
  if (!result) {
    return {{.cause = Clock::now() < deadline ? "the answer broke off" : "no answer within --request-timeout"}};
  }
  if (static_cast<Status>(result->status) == Status::Ok) return {{.status = Status::Ok, .body = std::move(body)}};
  Attempt attempt{refusalOf(result->status, body)};
  // A busy server says when to come back. kubectl does so, but its proxy leaves that to us.
  const std::optional<std::int64_t> wait = parseInteger(result->get_header_value("Retry-After"));
  if (wait && (result->status == kTooManyRequests || result->status >= kInternalError)) {
    attempt.retryAfter = std::chrono::seconds(std::clamp<std::int64_t>(*wait, 0, kLongestRetrySeconds));
  }
  return attempt;
}

}  // namespace

Proxy::Proxy(Kubectl kubectl)
    : kubectl_(std::move(kubectl)),
      child_(
          kubectl_.start({"proxy", "--append-server-path", concat("--reject-methods=", kAllButGet), "--unix-socket="},
                         kubectl_.terminal, "socket")) {
  for (std::optional<std::string> line = ""; !line->starts_with("Starting to serve");) {
    line = child_->readLine(kubectl_.deadline);
    if (!line) throw kubectl_.failure(*child_);
  }
  // A write to a proxy that has died must fail, and not end us in silence.
  onBrokenPipe_ = std::signal(SIGPIPE, SIG_IGN);
}

Proxy::~Proxy() { std::signal(SIGPIPE, onBrokenPipe_); }

Reply Proxy::get(const std::string& target) const {
  Clock::time_point deadline = kubectl_.deadline;
  if (const Clock::time_point now = Clock::now(); kubectl_.requestTimeout) {
    deadline = now + std::min(*kubectl_.requestTimeout, deadline - now);
  }
  Attempt last = attemptGet(child_->socket(), target, deadline);
  for (int retry = 0; retry < kMostRetries && last.retryAfter && Clock::now() + *last.retryAfter < deadline; ++retry) {
    std::this_thread::sleep_for(*last.retryAfter);
    last = attemptGet(child_->socket(), target, deadline);
  }
  Reply reply = std::move(last.reply);
  reply.cause = kubectl_.withoutSecrets(std::move(reply.cause));
  if (reply.status != Status::NoAnswer) return reply;
  if (const std::string said = kubectl_.complaint(*child_); !said.empty()) reply.cause += concat(": ", said);
  return reply;
}

std::string percentEncoded(std::string_view text) {
  constexpr std::string_view kHex = "0123456789ABCDEF";
  std::string encoded;
  for (const unsigned char byte : text) {
    if (std::isalnum(byte) != 0 || byte == '-' || byte == '.' || byte == '_') {
      encoded += static_cast<char>(byte);
    } else {
      encoded += {'%', kHex[byte / 16], kHex[byte % 16]};
    }
  }
  return encoded;
}

}  // namespace ksched::live
