find_package(EXPAT REQUIRED)
# libarchive and SQLite are loaded at their first use, so only their headers are needed here.
pkg_check_modules(DEFERRED_LIBRARIES REQUIRED libarchive sqlite3)

knockon_add_builtin(log_readers
    COMPONENTS csv_reader jsonl_reader live_reader log_reader xes_reader
    LINK knockon::event_log knockon::io knockon::parsing knockon::storage knockon::text
         knockon::time EXPAT::EXPAT)
