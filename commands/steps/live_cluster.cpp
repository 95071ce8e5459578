#include "commands/steps/live_cluster.h"

#include <filesystem>
#include <utility>

#include "base/time.h"
#include "commands/steps/flags.h"
#include "live/context.h"

namespace ksched::commands {
namespace {

constexpr Flag kKubeContext{
    .name = "context", .value = Value::Text, .valueName = "NAME", .help = "The kubeconfig context of the live cluster"};
constexpr Flag kKubeconfig{
    .name = "kubeconfig", .value = Value::File, .valueName = "FILE", .help = "The kubeconfig of the live cluster"};
constexpr Flag kRequestTimeout{.name = "request-timeout",
                               .value = Value::Text,
                               .valueName = "DURATION",
                               .help = "How long to wait for each answer of the live cluster, such as 30s"};

constexpr Flag kubectlFlag(std::string_view name, Value value, std::string_view valueName, std::string_view help) {
  return {.name = name, .value = value, .valueName = valueName, .help = help, .asInKubectl = true};
}

constexpr Flag kKubeServer{.name = "server",
                           .letter = 's',
                           .value = Value::Text,
                           .valueName = "URL",
                           .help = "The API server, in the place of the context's",
                           .asInKubectl = true};
constexpr Flag kAsGroup{.name = "as-group",
                        .value = Value::Text,
                        .valueName = "GROUP",
                        .repeatable = true,
                        .help = "A group to impersonate",
                        .asInKubectl = true};
constexpr Flag kKubeCluster =
    kubectlFlag("cluster", Value::Text, "NAME", "A cluster of the kubeconfig, in the place of the context's");
constexpr Flag kBearerToken = kubectlFlag("token", Value::Text, "TOKEN", "A bearer token. It is never printed");
constexpr Flag kUsername = kubectlFlag("username", Value::Text, "NAME", "For basic authentication");
constexpr Flag kPassword =
    kubectlFlag("password", Value::Text, "PASSWORD", "For basic authentication. It is never printed");

bool isSecretFlag(const Flag& flag) { return flag.name == kBearerToken.name || flag.name == kPassword.name; }

// The context is always named, and paths are absolute: the current context and folder may change before the paste.
std::string flagsToPrint(const Invocation& invocation) {
  std::vector<std::string> words;
  if (!invocation.live.context.empty()) words = {"--context", shellWord(invocation.live.context)};
  for (const Flag& flag : kubectlFlags()) {
    if (flag.name == kKubeContext.name || flag.name == kUsername.name || isSecretFlag(flag)) continue;
    for (std::string value : invocation.values(flag)) {
      std::error_code error;
      if (flag.value == Value::File || flag.value == Value::Folder) value = std::filesystem::absolute(value, error);
      if (flag.name == kKubeServer.name) value = live::withoutUserInfo(value);
      words.push_back(concat("--", flag.name));
      if (flag.value != Value::None) words.push_back(shellWord(value));
    }
  }
  return join(words, " ");
}

}  // namespace

Flags kubectlFlags() {
  return {kKubeContext,
          kKubeconfig,
          kRequestTimeout,
          kKubeCluster,
          kKubeServer,
          kubectlFlag("user", Value::Text, "NAME", "A user of the kubeconfig, in the place of the context's"),
          kubectlFlag("as", Value::Text, "USER", "The user to impersonate"),
          kAsGroup,
          kubectlFlag("as-uid", Value::Text, "UID", "The UID to impersonate"),
          kBearerToken,
          kUsername,
          kPassword,
          kubectlFlag("client-certificate", Value::File, "FILE", "The certificate to log in with"),
          kubectlFlag("client-key", Value::File, "FILE", "The key of that certificate"),
          kubectlFlag("certificate-authority", Value::File, "FILE", "Who signed the server's certificate"),
          kubectlFlag("tls-server-name", Value::Text, "NAME", "The name in the server's certificate"),
          kubectlFlag("insecure-skip-tls-verify", Value::None, "", "Do not check the server's certificate"),
          kubectlFlag("disable-compression", Value::None, "", "Ask the server not to compress its answers"),
          kubectlFlag("cache-dir", Value::Folder, "FOLDER", "Where kubectl keeps its cache")};
}

std::optional<live::Clock::duration> requestTimeoutOf(const Invocation& invocation) {
  if (!invocation.has(kRequestTimeout)) return std::nullopt;
  const std::string text = invocation.value(kRequestTimeout);
  const std::optional<Duration> limit = parseDuration(parseInteger(text) ? text + 's' : text);
  if (!limit) throw InputError(concat("--request-timeout: ", goQuoted(text), " is not a duration such as 90s or 5m"));
  if (limit->nanos <= 0) return std::nullopt;
  return std::chrono::nanoseconds(limit->nanos);
}

bool readsLive(const Invocation& invocation) { return invocation.has(kLive) || !invocation.has(kFilename); }

live::Options chooseCluster(const Invocation& invocation, live::Kubectl kubectl) {
  // The proxy would ignore this flag, and inside a pod it makes kubectl overlook the service account.
  kubectl.requestTimeout = requestTimeoutOf(invocation);
  for (const Flag& flag : kubectlFlags()) {
    if (flag.name == kRequestTimeout.name || flag.name == kKubeContext.name) continue;
    for (const std::string& value : invocation.values(flag)) {
      kubectl.flags.push_back(concat("--", flag.name, '=', value));
      if (isSecretFlag(flag)) kubectl.secrets.push_back(value);
    }
  }
  const std::string server = live::withoutUserInfo(invocation.value(kKubeServer));
  const std::string cluster = server.empty() ? invocation.value(kKubeCluster) : server;
  const live::Context context = live::findContext(kubectl, invocation.value(kKubeContext), !cluster.empty());
  if (!context.name.empty()) kubectl.flags.push_back(concat("--context=", context.name));

  const Symbol ns(invocation.value(kNamespace));
  invocation.live = {.context = context.name, .cluster = cluster, .ns = ns.empty() ? context.ns : ns};
  invocation.out.kubectlFlags = invocation.err.kubectlFlags = flagsToPrint(invocation);
  return {.kubectl = std::move(kubectl), .fallbackNamespace = invocation.live.ns};
}

std::string describe(const LiveSource& source) {
  if (source.context.empty()) return source.cluster.empty() ? "" : concat("cluster ", source.cluster);
  return concat("context ", source.context, source.cluster.empty() ? "" : concat(", with cluster ", source.cluster));
}

}  // namespace ksched::commands
