#include "client.hpp"

#include <fmt/core.h>
#include <sys/syslog.h>

#include <array>
#include <cstdlib>

namespace knockon::kafka {
namespace {

using Configuration = std::unique_ptr<rd_kafka_conf_t, void (*)(rd_kafka_conf_t*)>;
using ErrorBuffer = std::array<char, 512>;

Configuration make_configuration() {
    return {rd_kafka_conf_new(), rd_kafka_conf_destroy};
}

void apply_settings(const Configuration& configuration, const Settings& settings) {
    for (const auto& [name, value] : settings) {
        ErrorBuffer error_text{};
        const auto result = rd_kafka_conf_set(configuration.get(), name.c_str(), value.c_str(),
                                              error_text.data(), error_text.size());
        if (result != RD_KAFKA_CONF_OK) throw OptionError{"settings", error_text.data()};
    }
}

bool is_secret_setting(std::string_view name) {
    return name.ends_with("password") || name.ends_with("secret") || name.ends_with("key.pem") ||
           name == "sasl.oauthbearer.config" || name == "sasl.jaas.config";
}

/// Whether `code` is an error that a retry cannot resolve.
bool is_permanent_error(rd_kafka_resp_err_t code) {
    return code == RD_KAFKA_RESP_ERR__AUTHENTICATION ||
           code == RD_KAFKA_RESP_ERR_TOPIC_AUTHORIZATION_FAILED ||
           code == RD_KAFKA_RESP_ERR_GROUP_AUTHORIZATION_FAILED ||
           code == RD_KAFKA_RESP_ERR_UNKNOWN_TOPIC_OR_PART;
}

}  // namespace

void ClientOptions::declare(OptionList& list) {
    list.add("brokers", brokers, "Comma-separated list of HOST:PORT").required();
    list.add("topic", topic, "The topic's name").required();
    list.add("settings", settings, "librdkafka settings by name; omitted from reports").secret();
    list.add("secrets", secrets,
             "Settings whose values are in the environment, such as "
             "{ \"sasl.password\" = \"KAFKA_PASSWORD\" }")
        .secret();
}

void ClientOptions::check() const {
    if (brokers.empty()) throw OptionError{"brokers", "specify a broker as HOST:PORT"};
    if (topic.empty()) throw OptionError{"topic", "specify a topic"};
    for (const auto& [name, value] : settings) {
        if (!is_secret_setting(name)) continue;
        throw OptionError{"settings",
                          fmt::format(R"(keep "{0}" in an environment variable, and name that: )"
                                      R"(secrets = {{ "{0}" = "VARIABLE" }})",
                                      name)};
    }
    apply_settings(make_configuration(), settings);
}

Client::Client(rd_kafka_type_t type, const ClientOptions& options, const Settings& defaults,
               int events, Context context)
    : context_{context} {
    Configuration configuration = make_configuration();
    apply_settings(configuration, defaults);
    apply_settings(configuration,
                   {{"client.id", "knockon"}, {"bootstrap.servers", options.brokers}});
    apply_settings(configuration, options.settings);
    // These messages name neither the value nor the variable, which may be a misplaced secret.
    for (const auto& [name, variable] : options.secrets) {
        const char* value = std::getenv(variable.c_str());
        if (value == nullptr || *value == '\0') {
            throw OptionError{"secrets",
                              fmt::format("the environment variable for \"{}\" is not set", name)};
        }
        secrets_.emplace_back(value);
        ErrorBuffer discarded_error{};
        if (rd_kafka_conf_set(configuration.get(), name.c_str(), value, discarded_error.data(),
                              discarded_error.size()) != RD_KAFKA_CONF_OK) {
            throw OptionError{"secrets",
                              fmt::format("librdkafka rejects \"{}\" or its value", name)};
        }
    }
    rd_kafka_conf_set_events(configuration.get(), events | RD_KAFKA_EVENT_ERROR);
    rd_kafka_conf_set_opaque(configuration.get(), this);
    rd_kafka_conf_set_log_cb(configuration.get(), on_log);

    ErrorBuffer error_text{};
    handle_.reset(rd_kafka_new(type, configuration.get(), error_text.data(), error_text.size()));
    if (!handle_) throw OptionError{"settings", redact_secrets(error_text.data())};
    [[maybe_unused]] const auto* const owned_by_client = configuration.release();
}

void Client::report_error(rd_kafka_event_t* error) {
    const rd_kafka_resp_err_t code = rd_kafka_event_error(error);
    const std::string text = redact_secrets(rd_kafka_event_error_string(error));
    if (rd_kafka_event_error_is_fatal(error) != 0 || is_permanent_error(code)) {
        throw std::runtime_error{text};
    }
    report_warning(rd_kafka_err2name(code), text + "; trying again");
}

void Client::report_warning(const std::string& category, const std::string& text) {
    const std::scoped_lock lock{warning_mutex_};
    const auto now = std::chrono::steady_clock::now();
    if (now < suppressed_until_[category]) return context_.detail(text);
    suppressed_until_[category] = now + std::chrono::minutes{1};
    context_.warn(text);
}

std::string Client::redact_secrets(std::string text) const {
    constexpr std::string_view placeholder = "(hidden)";
    for (const std::string& secret : secrets_) {
        for (std::size_t offset = text.find(secret); offset != std::string::npos;
             offset = text.find(secret, offset + placeholder.size())) {
            text.replace(offset, secret.size(), placeholder);
        }
    }
    return text;
}

void Client::on_log(const rd_kafka_t* client, int level, const char* facility, const char* text) {
    auto& self = *static_cast<Client*>(rd_kafka_opaque(client));
    // A connection failure at the error level also arrives as an error event.
    const bool is_error_event = level <= LOG_ERR && std::string_view{facility} == "FAIL";
    if (level > LOG_WARNING || is_error_event) {
        return self.context_.detail(self.redact_secrets(text));
    }
    self.report_warning(facility, self.redact_secrets(text));
}

}  // namespace knockon::kafka
