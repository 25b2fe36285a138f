#include "process/client.hpp"

#include <boost/dll/runtime_symbol_info.hpp>

#include "process/console.hpp"
#include "process/signals.hpp"

namespace knockon::host {
namespace {

class ProcessObserver final : public Observer {
public:
    void on_message(MessageLevel level, std::string_view text) override {
        switch (level) {
            case MessageLevel::detail: return console::log_detail(text);
            case MessageLevel::info: return console::log_info(text);
            case MessageLevel::warning: return console::log_warning(text);
        }
    }

    void on_progress(std::string_view stage_name, std::uint64_t done,
                     std::uint64_t total) override {
        console::show_progress(stage_name, done, total);
    }

    void on_progress_end() override { console::clear_progress(); }
    void on_streaming_begin() override { signal_state.is_streaming = true; }
    void on_publish_begin() noexcept override { signal_state.is_publishing = true; }
    void on_publish_end() noexcept override { signal_state.is_publishing = false; }

    const char* exchange_crash_message(const char* message) noexcept override {
        return signal_state.crash_message.exchange(message);
    }
};

}  // namespace

Installation locate_installation() {
    return {boost::dll::program_location().parent_path().parent_path()};
}

Observer& get_process_observer() {
    static ProcessObserver observer;
    return observer;
}

Registry make_registry(const std::vector<std::string>& plugin_directories) {
    return {locate_installation(), plugin_directories, get_process_observer()};
}

Run make_run(Registry& registry, RunSettings settings) {
    return {registry, std::move(settings), get_process_observer(), signal_state.cancellation};
}

}  // namespace knockon::host
