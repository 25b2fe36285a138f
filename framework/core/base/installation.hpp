#pragma once

#include <filesystem>

namespace knockon::host {

/// The directory layout of an installation prefix or a build tree.
struct Installation {
    std::filesystem::path root;

    std::filesystem::path get_plugin_directory() const { return root / KNOCKON_PLUGIN_DIR; }
    std::filesystem::path get_share_directory() const { return root / KNOCKON_SHARE_DIR; }
    std::filesystem::path get_pipeline_directory() const {
        return get_share_directory() / "pipelines";
    }
};

}  // namespace knockon::host
