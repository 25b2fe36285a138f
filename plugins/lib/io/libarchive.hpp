// The functions of libarchive, which takes 2 ms to load.
#pragma once

#include <archive.h>
#include <archive_entry.h>

#include <memory>

#include "io/shared_library.hpp"

namespace knockon::io {

struct Libarchive final : SharedLibrary {
    using Reader = std::unique_ptr<archive, int (*)(archive*)>;

    static const Libarchive& load() {
        static const Libarchive library{{"libarchive.so.13", "libarchive13"}};
        return library;
    }

    Reader make_reader() const {
        Reader reader{read_new(), read_free};
        if (!reader) throw std::bad_alloc{};
        return reader;
    }

    std::string get_error(const Reader& reader) const {
        const char* text = error_string(reader.get());
        return text != nullptr ? text : "unknown error";
    }

    KNOCKON_IMPORT(archive_, entry_filetype);
    KNOCKON_IMPORT(archive_, entry_is_encrypted);
    KNOCKON_IMPORT(archive_, entry_pathname);
    KNOCKON_IMPORT(archive_, entry_size);
    KNOCKON_IMPORT(archive_, error_string);
    KNOCKON_IMPORT(archive_, filter_count);
    KNOCKON_IMPORT(archive_, read_data);
    KNOCKON_IMPORT(archive_, read_free);
    KNOCKON_IMPORT(archive_, read_new);
    KNOCKON_IMPORT(archive_, read_next_header);
    KNOCKON_IMPORT(archive_, read_open);
    KNOCKON_IMPORT(archive_, read_open_fd);
    KNOCKON_IMPORT(archive_, read_support_filter_bzip2);
    KNOCKON_IMPORT(archive_, read_support_filter_xz);
    KNOCKON_IMPORT(archive_, read_support_filter_zstd);
    KNOCKON_IMPORT(archive_, read_support_format_empty);
    KNOCKON_IMPORT(archive_, read_support_format_raw);
    KNOCKON_IMPORT(archive_, read_support_format_tar);
    KNOCKON_IMPORT(archive_, read_support_format_zip_seekable);
};

}  // namespace knockon::io
