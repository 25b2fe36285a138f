#include "read_log.hpp"

namespace knockon::test {
namespace {

const std::string ocel_json = R"({"events": [
  {"id": "e1", "type": "Place", "time": "2021-01-01T00:00:00Z",
   "attributes": [{"name": "cost", "value": 5}],
   "relationships": [{"objectId": "o1", "qualifier": "a"}, {"objectId": "o1", "qualifier": "b"},
                     {"objectId": "t2"}, {"objectId": "t1"}]},
  {"id": "e2", "type": "Ship", "time": "2021-01-02T00:00:00Z",
   "relationships": [{"objectId": "o2"}, {"objectId": "o1"}, {"objectId": "t1"}]},
  {"id": "e3", "type": "Refuel", "time": "2021-01-03T00:00:00Z",
   "relationships": [{"objectId": "t1"}]}],
 "objects": [
  {"id": "o1", "type": "order", "attributes": [
     {"name": "price", "time": "2021-01-02T00:00:00Z", "value": 9},
     {"name": "price", "time": "1970-01-01T00:00:00Z", "value": 8}]},
  {"id": "o2", "type": "order"}, {"id": "t1", "type": "truck"}, {"id": "t2", "type": "truck"}]})";

const std::string ocel_sql = R"(
    CREATE TABLE event(ocel_id PRIMARY KEY, ocel_type);
    INSERT INTO event VALUES ('e1', 'Place'), ('e2', 'Ship'), ('e3', 'Refuel');
    CREATE TABLE event_map_type(ocel_type, ocel_type_map);
    INSERT INTO event_map_type VALUES ('Place', 'P"'), ('Ship', 'S'), ('Refuel', 'R');
    CREATE TABLE [event_P"] AS SELECT 'e1' ocel_id, '2021-01-01 00:00:00' ocel_time, 5 cost;
    CREATE TABLE event_S AS SELECT 'e2' ocel_id, '2021-01-02 00:00:00+00:00' ocel_time;
    CREATE TABLE event_R AS SELECT 'e3' ocel_id, '2021-01-03 00:00:00' ocel_time;
    CREATE TABLE object(ocel_id, ocel_type);
    INSERT INTO object VALUES ('o1', 'order'), ('o2', 'order'), ('t1', 'truck'), ('t2', 'truck');
    CREATE TABLE object_map_type AS SELECT 'order' ocel_type, 'Order' ocel_type_map;
    CREATE TABLE object_Order(ocel_id, ocel_time, ocel_changed_field, price);
    INSERT INTO object_Order VALUES ('o1', '2021-01-02 00:00:00', 'price', 9), ('o1', NULL, NULL, 8);
    CREATE TABLE event_object(ocel_event_id, ocel_object_id);
    INSERT INTO event_object VALUES ('e1', 'o1'), ('e1', 'o1'), ('e1', 't2'), ('e1', 't1'),
        ('e2', 'o2'), ('e2', 'o1'), ('e2', 't1'), ('e3', 't1');)";

std::string make_database(const std::string& sql, const std::string& filter = "cat") {
    const Workspace workspace;
    workspace.write_text("log.sql", "BEGIN;" + sql + "COMMIT;");
    workspace.run_checked("sqlite3 log.sqlite < log.sql && " + filter + " < log.sqlite > log");
    return workspace.read_text("log");
}

TEST_CASE("OCEL is flattened by an object type, and the other objects are attributes") {
    const std::string file = GENERATE(as<std::string>{}, ocel_json, Json::parse(ocel_json).dump(),
                                      make_database(ocel_sql), make_database(ocel_sql, "gzip"));
    const ReadResult log = read_log("log", file, "--set log.object_type=order");
    CHECK(log.traces == Json::parse(R"([
        {"case": "o1", "case:price": 8, "events": [
            {"activity": "Place", "time": "2021-01-01T00:00:00Z", "ocel:eid": "e1", "cost": 5,
             "truck": "t1,t2"},
            {"activity": "Ship", "time": "2021-01-02T00:00:00Z", "ocel:eid": "e2", "truck": "t1"}]},
        {"case": "o2", "events": [
            {"activity": "Ship", "time": "2021-01-02T00:00:00Z", "ocel:eid": "e2", "truck": "t1"}]}
    ])"));
    CHECK_THAT(log.run.stderr_text, contains_substring("no object of the type: 1"));
    CHECK_THAT(log.run.stderr_text, contains_substring("object attributes left out: 1"));

    const auto types = contains_substring(R"("order" (2 objects), "truck" (2 objects))");
    CHECK_THAT(get_read_error("log", file, "", 2), types);
    CHECK_THAT(get_read_error("log", file, "--set log.object_type=item", 2), types);
}

TEST_CASE("an attribute does not replace the time of an OCEL event") {
    const std::string file = R"({"objects": [{"id": "a", "type": "order"}], "events": [
        {"id": "1", "type": "A", "time": "2021-01-01", "relationships": [{"objectId": "a"}],
         "attributes": [{"name": "end date", "value": "2021-02-01"}]},
        {"id": "2", "type": "B", "time": "2021-01-01", "relationships": [{"objectId": "a"}],
         "attributes": [{"name": "end date", "value": "2021-02-02"}]}]})";
    CHECK(read_log("events.json", file).format_events() ==
          Lines{"a A 2021-01-01T00:00:00Z", "a B 2021-01-01T00:00:00Z"});
}

TEST_CASE("invalid OCEL is rejected with its cause") {
    CHECK_THAT(get_read_error("events.json", ocel_json.substr(0, ocel_json.size() - 30)),
               contains_substring("is not valid OCEL 2.0 JSON"));
    CHECK_THAT(get_read_error("log.jsonocel", R"({"ocel:events": {}, "ocel:objects": {}})"),
               contains_substring("is OCEL 1.0"));
    CHECK_THAT(get_read_error("log", make_database("CREATE TABLE orders(id);")),
               contains_substring("not a valid OCEL 2.0 log: no such table: event"));
    CHECK_THAT(get_read_error("log", make_database("CREATE VIEW event AS SELECT 1 ocel_id;")),
               contains_substring("prohibited"));
}

}  // namespace
}  // namespace knockon::test
