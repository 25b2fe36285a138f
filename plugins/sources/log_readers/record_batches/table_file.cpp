#include "record_batches/table_file.hpp"

#include <dlfcn.h>
#include <fmt/core.h>

#include <filesystem>

#include "io/temporary_file.hpp"

namespace knockon::log_readers {
namespace {

/// A slot would load Arrow, which takes about 70 ms, before the log's format is known.
const KnockonComponent& load_arrow_decoder(const std::string& file_name) {
    Dl_info own_library{};
    ::dladdr(reinterpret_cast<void*>(&load_arrow_decoder), &own_library);
    const auto path = std::filesystem::path{own_library.dli_fname}.replace_filename("arrow.so");
    void* const library = ::dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL);
    void* const entry_point = library != nullptr ? ::dlsym(library, "knockon_plugin") : nullptr;
    if (entry_point == nullptr) {
        throw std::runtime_error{fmt::format(
            "{} is Parquet or Arrow IPC, which requires Apache Arrow: install micromamba, then run "
            "knockon-install-arrow, or ./dev build in a clone ({})",
            file_name, ::dlerror())};
    }
    const auto* plugin = reinterpret_cast<decltype(&knockon_plugin)>(entry_point)(detail::host);
    if (plugin == nullptr) throw std::runtime_error{path.string() + " failed to initialize"};
    for (const auto& component : std::span{plugin->components, plugin->component_count}) {
        if (component.kind == std::string_view{"table_decoder"}) return component;
    }
    throw std::runtime_error{path.string() + " has no component of the kind table_decoder"};
}

/// The formats require random access, which a pipe or a compressed input does not allow.
std::shared_ptr<io::TemporaryFile> copy_to_temporary_file(io::Input& input) {
    auto file = std::make_shared<io::TemporaryFile>();
    std::string chunk(1U << 18U, '\0');
    while (const std::size_t size = input.read(chunk)) file->write({chunk.data(), size});
    return file;
}

}  // namespace

bool is_table_file(io::Input& input) {
    // A text file may start with "PAR1" or "ARROW1", but has no control character after it.
    const auto has_magic = [&](std::string_view magic) {
        const std::string_view start = input.peek(magic.size() + 1);
        if (start.size() <= magic.size() || !start.starts_with(magic)) return false;
        const auto next_byte = static_cast<unsigned char>(start.back());
        return next_byte < ' ' && next_byte != '\t' && next_byte != '\n' && next_byte != '\r';
    };
    return has_magic("PAR1") || has_magic("ARROW1") || input.peek(4) == "\xFF\xFF\xFF\xFF";
}

RecordBatchTable open_table_file(io::Input& input, Context context) {
    const std::string& name = input.get_name();
    const KnockonComponent* const decoder = &load_arrow_decoder(name);
    const std::optional<int> descriptor = input.get_plain_descriptor();
    const auto copy = descriptor ? nullptr : copy_to_temporary_file(input);
    const auto open_stream = [=](const io::TableProjection& projection, ArrowArrayStream* stream) {
        const std::string path = copy ? copy->get_path() : io::get_descriptor_path(*descriptor);
        void* self = nullptr;
        detail::check(decoder->create(context.abi(), nullptr, &self));
        const std::unique_ptr<void, void (*)(void*)> instance{self, decoder->destroy};
        const auto& methods = *static_cast<const io::TableDecoderMethods*>(decoder->methods);
        detail::check(methods.open_stream(self, path.c_str(), name.c_str(), &projection, stream));
    };
    return {name, open_stream};
}

}  // namespace knockon::log_readers
