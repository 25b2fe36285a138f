// The host functions available to a stage.
#pragma once

#include <cstddef>
#include <knockon/builder.hpp>
#include <memory>

namespace knockon {

using Input = KnockonInput;

/// No later row on the edge ends before `now`, and none starts before `settled`.
struct Watermark {
    Time now;
    Time settled;
};

/// The columns that downstream stages request from an output.
class Wanted final {
public:
    explicit Wanted(std::span<const KnockonNeed> needs) : needs_{needs} {}

    /// Whether every attribute is wanted.
    bool all() const {
        return std::ranges::any_of(needs_, [](const auto& need) { return need.name == nullptr; });
    }

    /// Returns the requested type of column `name` (`Type::any`: unconverted), or std::nullopt.
    std::optional<Type> column(std::string_view name) const {
        for (const KnockonNeed& need : needs_) {
            if (need.name != nullptr && name == need.name) return Type{need.type};
        }
        return all() ? std::optional{Type::any} : std::nullopt;
    }

    std::span<const KnockonNeed> needs() const { return needs_; }

private:
    std::span<const KnockonNeed> needs_;
};

enum class WriteMode : std::uint32_t {
    whole = KNOCKON_WRITE_WHOLE,        ///< Appears when the run has succeeded.
    append = KNOCKON_WRITE_APPEND,      ///< Grows as it is written.
    snapshot = KNOCKON_WRITE_SNAPSHOT,  ///< Replaces the file at `close()`.
};

/// An output file. Each write is a system call, so buffer small ones.
class File final {
public:
    File() = default;
    explicit File(KnockonFile* file) : file_{file} {}

    void write(std::string_view bytes) const {
        detail::check(detail::host->write_file(file_, detail::to_abi(bytes)));
    }

    /// Needed for a snapshot only.
    void close() { detail::check(detail::host->close_file(std::exchange(file_, nullptr))); }

private:
    KnockonFile* file_ = nullptr;
};

/// Batches kept by the host, on disk beyond the memory limit.
class Spool final {
public:
    explicit Spool(KnockonSpool* spool) : spool_{spool, detail::host->destroy_spool} {}

    void append(const Batch& batch) {
        detail::check(detail::host->append_spool(spool_.get(), &batch.abi()));
    }

    /// Returns batch `index`, valid until the next call, or std::nullopt if out of range.
    std::optional<Batch> read(std::size_t index) {
        const KnockonBatch* batch = nullptr;
        detail::check(detail::host->read_spool(spool_.get(), index, &batch));
        return batch != nullptr ? std::optional{Batch{*batch}} : std::nullopt;
    }

    template <class Function>
    void for_each(Function&& function) {
        for (std::size_t i = 0; const auto batch = read(i); ++i) function(*batch);
    }

private:
    std::unique_ptr<KnockonSpool, void (*)(KnockonSpool*)> spool_;
};

struct Note {
    std::string stage;
    std::string text;
};

/// Quotes `text` for a POSIX shell, if necessary.
inline std::string shell_word(std::string_view text) {
    const auto is_plain = [](char c) {
        const bool is_letter = (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
        return is_letter || std::string_view{"0123456789_+-.,/:"}.find(c) != std::string::npos;
    };
    if (std::ranges::all_of(text, is_plain)) return std::string{text};
    std::string word = "'";
    for (const char c : text) word += c == '\'' ? "'\\''" : std::string(1, c);
    return word + '\'';
}

/// A stage's copyable handle to the host. abi.h specifies when each call is allowed.
class Context final {
public:
    explicit Context(KnockonContext* context) : abi_{context} {}

    std::string_view name() const { return info().name; }
    std::span<const Input> inputs() const { return {info().inputs, info().input_count}; }
    std::size_t threads() const { return info().threads; }
    std::size_t batch_rows() const { return info().batch_rows; }
    std::size_t memory_budget() const { return info().memory_budget; }
    std::string_view pipeline() const { return info().pipeline; }
    KnockonContext* abi() const { return abi_; }

    /// Whether an input comes from a source that may never end.
    bool is_live() const {
        return std::ranges::any_of(inputs(), [](const Input& in) { return in.unbounded != 0; });
    }

    /// Returns the shell-quoted flag that sets `option` of this stage to `value`.
    std::string flag(std::string_view option, std::string_view value) const {
        return "--set " + std::string{name()} + '.' + std::string{option} + '=' + shell_word(value);
    }

    // In the constructor.

    /// The first port's input goes to `observe` `passes` times before it goes to `process`.
    void observe_first(std::uint32_t passes = 1) const { host().observe_first(abi_, passes); }
    /// Rejects unbounded input; `advice` names an alternative.
    void need_whole_input(const char* advice) const { host().need_whole_input(abi_, advice); }
    void declare_unbounded() const { host().declare_unbounded(abi_); }
    void provide_column(const std::string& name) const {
        host().provide_column(abi_, name.c_str());
    }
    void set_output_type(std::size_t output, const std::string& type) const {
        detail::check(host().set_output_type(abi_, output, type.c_str()));
    }

    // In the constructor or `plan`.

    /// The column arrives in that type, or the run stops. Returns its index in `needs`.
    std::size_t require_column(const std::string& name, Type type, std::size_t input = 0) const {
        return need({name.c_str(), static_cast<std::uint32_t>(type), 1, nullptr}, input);
    }
    /// The column arrives in that type if the data has it.
    std::size_t want_column(const std::string& name, Type type, std::size_t input = 0) const {
        return need({name.c_str(), static_cast<std::uint32_t>(type), 0, nullptr}, input);
    }
    void want_all_columns(std::size_t input = 0) const { need({}, input); }
    std::size_t need(const KnockonNeed& need, std::size_t input = 0) const {
        return host().need(abi_, input, &need);
    }
    std::span<const KnockonNeed> needs(std::size_t input = 0) const {
        std::size_t count = 0;
        const KnockonNeed* first = host().needs(abi_, input, &count);
        return {first, count};
    }

    /// Sets the text under which the summary shows the counter `id`. A 0.2.0 host shows `id`.
    void set_counter_label(std::string_view id, std::string_view label) const {
        if (host().size <= offsetof(KnockonHost, set_counter_label)) return;
        host().set_counter_label(abi_, detail::to_abi(id), detail::to_abi(label));
    }

    // From `plan` on.

    Wanted wanted(std::size_t output = 0) const {
        std::size_t count = 0;
        const KnockonNeed* first = host().wanted(abi_, output, &count);
        return Wanted{{first, count}};
    }
    const KnockonType& output_type(std::size_t output = 0) const {
        return *host().output_type(abi_, output);
    }
    /// Whether a stage reads this output. If none does, it need not be computed.
    bool connected(std::size_t output) const { return host().connected(abi_, output) != 0; }

    // From `start` on.

    void emit(const Batch& batch, std::size_t output = 0) const {
        detail::check(host().emit(abi_, output, &batch.abi()));
    }
    /// Emits what the builder holds, and clears it.
    void emit(BatchBuilder& builder, std::size_t output = 0) const {
        emit(builder.view(), output);
        builder.clear();
    }
    void emit_if_full(BatchBuilder& builder, std::size_t output = 0) const {
        if (builder.size() >= batch_rows()) emit(builder, output);
    }
    void emit(Watermark watermark) const {
        detail::check(host().emit_watermark(abi_, {watermark.now.time_since_epoch().count(),
                                                   watermark.settled.time_since_epoch().count()}));
    }

    /// A source declares all columns of its data, including optional ones such as a log's `time`,
    /// so that a missing column fails the run immediately. Otherwise the host infers the columns
    /// from the batches, and checks them after the source has ended.
    void offer_columns(std::span<const std::string> names) const {
        std::vector<KnockonText> texts;
        texts.reserve(names.size());
        for (const std::string& name : names) texts.push_back(detail::to_abi(name));
        detail::check(host().offer_columns(abi_, texts.data(), texts.size()));
    }

    File open_file(const std::string& path, WriteMode mode = WriteMode::whole) const {
        return File{
            require_handle(host().open_file(abi_, path.c_str(), static_cast<std::uint32_t>(mode)))};
    }
    Spool create_spool() const { return Spool{require_handle(host().create_spool(abi_))}; }

    /// Returns the notes and counter lines of the upstream stages.
    std::vector<Note> upstream_notes() const {
        std::vector<Note> notes;
        KnockonText stage{};
        KnockonText text{};
        while (host().upstream_note(abi_, notes.size(), &stage, &text) != 0) {
            notes.push_back({{stage.data, stage.size}, {text.data, text.size}});
        }
        return notes;
    }

    // From any thread.

    /// A line in the run's summary.
    void note(std::string_view text) const { say(KNOCKON_SAY_NOTE, text); }
    /// A result of the pipeline, printed last on standard output.
    void print(std::string_view text) const { say(KNOCKON_SAY_RESULT, text); }
    void warn(std::string_view text) const { say(KNOCKON_SAY_WARNING, text); }
    void detail(std::string_view text) const { say(KNOCKON_SAY_DETAIL, text); }
    /// Adds to a counter, which the summary shows if positive: "LABEL: 3". `id` is its stable name
    /// in sweep.csv and in checkpoints, and its default label.
    void count(std::string_view id, std::int64_t amount = 1) const {
        host().count(abi_, detail::to_abi(id), amount);
    }
    /// Sets a value that `knockon sweep` tabulates.
    void metric(std::string_view name, double value) const {
        host().metric(abi_, detail::to_abi(name), value);
    }
    /// Reports progress. `total` is 0 if unknown.
    void progress(std::uint64_t done, std::uint64_t total) const {
        host().progress(abi_, done, total);
    }

private:
    static const KnockonHost& host() { return *detail::host; }
    const KnockonStageInfo& info() const { return *host().info(abi_); }

    void say(std::uint32_t message_kind, std::string_view text) const {
        host().say(abi_, message_kind, detail::to_abi(text));
    }

    template <class Handle>
    static Handle* require_handle(Handle* handle) {
        if (handle == nullptr) throw Aborted{};
        return handle;
    }

    KnockonContext* abi_;
};

}  // namespace knockon
