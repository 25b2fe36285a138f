// Loads a system library at its first use, so that runs which do not need it start faster.
#pragma once

#include <dlfcn.h>

#include <stdexcept>
#include <string>

namespace knockon::io {

/// The base of a table of functions, each declared with KNOCKON_IMPORT. Never unloaded.
class SharedLibrary {
public:
    /// `package` is the Debian package that the error message names.
    SharedLibrary(const char* file_name, const std::string& package)
        : handle_{::dlopen(file_name, RTLD_LAZY | RTLD_LOCAL)} {
        if (handle_ != nullptr) return;
        throw std::runtime_error{"this input needs the package " + package + ": " + ::dlerror()};
    }

    void* get_symbol(const char* name) const {
        if (void* symbol = ::dlsym(handle_, name)) return symbol;
        throw std::runtime_error{::dlerror()};
    }

private:
    void* handle_;
};

}  // namespace knockon::io

/// Declares the member `name`, a pointer to the library's function `prefix##name`.
// NOLINTBEGIN(bugprone-macro-parentheses): `name` is a declarator.
#define KNOCKON_IMPORT(prefix, name) \
    decltype(&::prefix##name) name = reinterpret_cast<decltype(name)>(get_symbol(#prefix #name))
// NOLINTEND(bugprone-macro-parentheses)
