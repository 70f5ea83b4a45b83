#include "machine/table.h"

#include <stdio.h>

static const char *const replacements[] = { "lru", "pseudo-lru|plru", "fifo", "random", nullptr };
static const char *const inclusions[] = { "non-inclusive", "inclusive", "victim|exclusive",
                                          nullptr };
static const char *const write_policies[] = { "back|write-back", "through|write-through", nullptr };
static const char *const prefetchers[] = { "none", "next-line", "stream", nullptr };
static const char *const topologies[] = { "bus", "ring", "mesh", "crossbar", nullptr };
const char *const pm_origin_names[] = { "published", "probed", "imported", nullptr };

const struct pm_field pm_origin_field = { "figures", PM_FIELD_CHOICE, .choices = pm_origin_names };

/* Each row is a name, a member of the struct GROUP, limits, and then the default, or NEEDED.
 * docs/machine-format.md and machine.xsd list the same figures; tests hold them to it. */
#define NEEDED nullptr
#define ROW(member, storage, initial_, ...)                                                        \
    { { __VA_ARGS__, .initial = (initial_) }, storage, offsetof(GROUP, member) }
#define COUNT(name, member, least, most, zero, initial)                                            \
    ROW(member, PM_STORE_UNSIGNED, initial, name, PM_FIELD_INTEGER, PM_UNIT_NONE, least, most, zero)
#define NUMBER(name, member, least, most, initial)                                                 \
    ROW(member, PM_STORE_DOUBLE, initial, name, PM_FIELD_NUMBER, PM_UNIT_NONE, least, most)
#define SIZE(name, member, most, zero, initial)                                                    \
    ROW(member, PM_STORE_UINT64, initial, name, PM_FIELD_INTEGER, PM_UNIT_BYTES, 1, most, zero)
#define CLOCK(name, member, zero, initial)                                                         \
    ROW(member, PM_STORE_DOUBLE, initial, name, PM_FIELD_NUMBER, PM_UNIT_HERTZ, 1e6, 1e12, zero)
#define CYCLES(name, member, initial)                                                              \
    ROW(member, PM_STORE_CYCLES, initial, name, PM_FIELD_NUMBER, PM_UNIT_DURATION, 1e-12, 1e6)
#define TIME(name, member, least, initial)                                                         \
    ROW(member, PM_STORE_QUANTITY, initial, name, PM_FIELD_NUMBER, PM_UNIT_DURATION, least, 1e9)
#define RATE(name, member, zero, initial)                                                          \
    ROW(member, PM_STORE_QUANTITY, initial, name, PM_FIELD_NUMBER, PM_UNIT_RATE, 1e-3, 1e18, zero)
#define FLAG(name, member, initial)                                                                \
    ROW(member, PM_STORE_BOOL, initial, name, PM_FIELD_CHOICE, .choices = pm_no_yes)
#define CHOICE(name, member, words, initial)                                                       \
    ROW(member, PM_STORE_UNSIGNED, initial, name, PM_FIELD_CHOICE, .choices = (words))

#define GROUP struct pm_machine
static const struct pm_figure_row processor[] = {
    ROW(isa, PM_STORE_TEXT, "unknown", "isa", PM_FIELD_TEXT),
    CLOCK("clock", clock_hz, nullptr, NEEDED),
    COUNT("sockets", sockets, 1, 256, nullptr, "1"),
    COUNT("cores", cores, 1, PM_MAX_THREADS, nullptr, NEEDED),
    COUNT("reserved_cores", reserved_cores, 0, PM_MAX_THREADS, nullptr, "0"),
    COUNT("threads", threads, 1, 16, nullptr, "1"),
};
#undef GROUP

#define GROUP struct pm_turbo
static const struct pm_figure_row turbo[] = {
    CLOCK("one_core", one_core_hz, "none", "none"),
    CLOCK("all_cores", all_cores_hz, "none", "none"),
};
#undef GROUP

#define GROUP struct pm_core
static const struct pm_figure_row core[] = {
    FLAG("in_order", in_order, "no"),
    NUMBER("issue_width", issue_width, 0.1, 64, NEEDED),
    COUNT("issue_interval", issue_interval, 1, 64, nullptr, "1"),
    COUNT("window", window, 1, 65536, nullptr, "128"),
    NUMBER("integer_pipes", integer_pipes, 0.1, 64, "2"),
    NUMBER("load_ports", load_ports, 0.1, 64, NEEDED),
    NUMBER("store_ports", store_ports, 0.1, 64, NEEDED),
    CYCLES("branch_miss", branch_miss_cycles, "15cycles"),
    NUMBER("branch_memory", branch_memory, 0, 1e9, "0"),
    CYCLES("forward", forward_cycles, "5cycles"),
    CYCLES("call", call_cycles, "30cycles"),
    CYCLES("math", math_cycles, "40cycles"),
};
#undef GROUP

#define GROUP struct pm_vector
static const struct pm_figure_row vector[] = {
    COUNT("bits", bits, 64, 4096, nullptr, NEEDED),
    COUNT("registers", registers, 8, 1024, nullptr, NEEDED),
    NUMBER("pipes", pipes, 0.05, 64, NEEDED),
    NUMBER("fma_pipes", fma_pipes, 0, 64, NEEDED),
    NUMBER("add_pipes", add_pipes, 0.05, 64, NEEDED),
    NUMBER("multiply_pipes", multiply_pipes, 0.05, 64, NEEDED),
    NUMBER("shuffle_pipes", shuffle_pipes, 0.05, 64, "1"),
    NUMBER("arithmetic_pipes", arithmetic_pipes, 0, 64, "0"),
    NUMBER("issue_width", issue_width, 0, 64, "0"),
    CYCLES("fma_latency", fma_cycles, "4cycles"),
    CYCLES("add_latency", add_cycles, "4cycles"),
    CYCLES("multiply_latency", multiply_cycles, "4cycles"),
    NUMBER("duplicate_cost", duplicate_cycles, 0, 64, "0"),
    FLAG("two_operand", two_operand, "no"),
    FLAG("broadcast_operand", broadcast_operand, "no"),
    FLAG("loads_use_pipe", loads_use_pipe, "no"),
};
#undef GROUP

#define GROUP struct pm_divider
static const struct pm_figure_row divider[] = {
    CYCLES("integer", integer_cycles, "10cycles"),
    CYCLES("integer_latency", integer_latency_cycles, "25cycles"),
    CYCLES("float", float_cycles, "7cycles"),
    CYCLES("double", double_cycles, "14cycles"),
    CYCLES("double_latency", double_latency_cycles, "20cycles"),
    CYCLES("sqrt", sqrt_cycles, "20cycles"),
    CYCLES("float_vector", float_vector_cycles, "14cycles"),
    CYCLES("double_vector", double_vector_cycles, "28cycles"),
    ROW(remainder_vector_cycles, PM_STORE_CYCLES, "derived", "remainder_vector", PM_FIELD_NUMBER,
        PM_UNIT_DURATION, 1e-12, 1e6, "derived"),
};
#undef GROUP

#define GROUP struct pm_cache
static const struct pm_figure_row cache[] = {
    SIZE("size", size_bytes, 0x1p40, nullptr, NEEDED),
    COUNT("ways", ways, 1, 65536, "full", NEEDED),
    SIZE("line", line_bytes, 4096, nullptr, NEEDED),
    COUNT("shared_by", shared_by, 1, PM_MAX_THREADS, "socket", "1"),
    NUMBER("usable", usable, 0.001, 1, "1"),
    NUMBER("spread", spread, 0, 1, "0"),
    NUMBER("kept", kept, 0, 1, "0"),
    NUMBER("dirty_weight", dirty_weight, 1, 64, "1"),
    ROW(retention, PM_STORE_QUANTITY, "unlimited", "retention", PM_FIELD_NUMBER, PM_UNIT_DURATION,
        1e-12, 1e15, "unlimited"),
    TIME("latency", latency, 1e-12, NEEDED),
    RATE("bandwidth", bandwidth, nullptr, NEEDED),
    RATE("store_bandwidth", store_bandwidth, "same", "same"),
    NUMBER("paging_ratio", paging_ratio, 1, 4, "1"),
    RATE("best_bandwidth", best_bandwidth, "same", "same"),
    RATE("shared_bandwidth", shared_bandwidth, "unlimited", "unlimited"),
    FLAG("overlaps", overlaps, "no"),
    NUMBER("duplex", duplex, 0, 1, "1"),

    NUMBER("misses_in_flight", misses_in_flight, 1, 4096, NEEDED),
    NUMBER("strided_in_flight", strided_in_flight, 0, 4096, "0"),
    NUMBER("set_in_flight", set_in_flight, 0, 4096, "0"),
    TIME("set_turn", set_turn, 0, "0"),
    CHOICE("inclusion", inclusion, inclusions, "non-inclusive"),
    CHOICE("replacement", replacement, replacements, "lru"),
    CHOICE("write", write, write_policies, "back"),
    FLAG("write_allocate", write_allocate, "yes"),
    FLAG("floating_point", floating_point, "yes"),
    CHOICE("prefetch", prefetch, prefetchers, "none"),
    COUNT("prefetch_streams", prefetch_streams, 1, 1024, nullptr, "16"),
    COUNT("prefetch_distance", prefetch_distance, 1, 1024, nullptr, "8"),
    SIZE("prefetch_boundary", prefetch_boundary_bytes, 0x1p40, "none", "4KiB"),
    SIZE("prefetch_ramp", prefetch_ramp_bytes, 0x1p40, "none", "none"),
    NUMBER("software_in_flight", software_in_flight, 0, 4096, "0"),
};
#undef GROUP

#define GROUP struct pm_tlb
static const struct pm_figure_row tlb[] = {
    COUNT("entries", entries, 1, 1 << 20, nullptr, NEEDED),
    COUNT("ways", ways, 1, 65536, "full", "full"),
    TIME("miss", miss, 0, NEEDED),
    NUMBER("misses_in_flight", misses_in_flight, 1, 4096, "1"),
};
#undef GROUP

#define GROUP struct pm_interconnect
static const struct pm_figure_row interconnect[] = {
    CHOICE("topology", topology, topologies, "ring"),
    TIME("latency", latency, 0, "50ns"),
    RATE("bandwidth", bandwidth, "unlimited", "unlimited"),
    TIME("socket_latency", socket_latency, 0, "50ns"),
    RATE("socket_bandwidth", socket_bandwidth, "unlimited", "unlimited"),
};
#undef GROUP

#define GROUP struct pm_memory
static const struct pm_figure_row memory[] = {
    SIZE("capacity", capacity_bytes, 0x1p52, nullptr, NEEDED),
    COUNT("numa_nodes", numa_nodes, 1, 256, nullptr, "1"),
    TIME("latency", latency, 1e-12, NEEDED),
    RATE("bandwidth", bandwidth, nullptr, NEEDED),
    ROW(best_ratio, PM_STORE_MEMORY_RATIO, "same", "best_bandwidth", PM_FIELD_NUMBER, PM_UNIT_RATE,
        1e-3, 1e18, "same"),
    FLAG("overlaps", overlaps, "no"),
    ROW(core_best_ratio, PM_STORE_DOUBLE, "same", "core_best_ratio", PM_FIELD_NUMBER, PM_UNIT_NONE,
        1, 1000, "same"),
    ROW(write_ratio, PM_STORE_DOUBLE, "unlimited", "write_ratio", PM_FIELD_NUMBER, PM_UNIT_NONE,
        0.01, 100, "unlimited"),
    ROW(fence, PM_STORE_QUANTITY, "same", "fence", PM_FIELD_NUMBER, PM_UNIT_DURATION, 1e-12, 1e15,
        "same"),
    FLAG("write_streaming", write_streaming, "no"),
    NUMBER("lone_stream", lone_stream, 0, 0.25, "0"),
    NUMBER("write_weight", write_weight, 0.01, 16, "1"),
    RATE("store_bandwidth", store_bandwidth, "same", "same"),
    NUMBER("duplex", duplex, 0, 1, "0"),
    RATE("streaming_bandwidth", streaming_bandwidth, "same", "same"),
    NUMBER("streaming_duplex", streaming_duplex, 0, 1, "0"),
    SIZE("frame", frame_bytes, 0x1p40, "none", "none"),
};
#undef GROUP

#define GROUP struct pm_openmp
static const struct pm_figure_row openmp[] = {
    TIME("fork", fork, 0, "1us"),
    TIME("barrier", barrier, 0, "400ns"),
    TIME("doubling", doubling, 0, "200ns"),
    TIME("dispatch", dispatch, 0, "30cycles"),
    TIME("contended_dispatch", contended_dispatch, 0, "50ns"),
    TIME("libomp_dispatch", libomp_dispatch, 0, "0ns"),
};
#undef GROUP

#define GROUP struct pm_link
static const struct pm_figure_row link[] = {
    RATE("bandwidth", bandwidth, "none", "none"),
    TIME("latency", latency, 0, "0"),
    TIME("launch", launch, 0, "0"),
};
#undef GROUP

const struct pm_group pm_processor_group = { "processor", processor, PM_COUNT(processor), 0 };
const struct pm_group pm_cache_group = { "cache", cache, PM_COUNT(cache),
                                         offsetof(struct pm_machine, caches) };
const struct pm_group pm_tlb_group = { "tlb", tlb, PM_COUNT(tlb),
                                       offsetof(struct pm_machine, tlbs) };

#define PLAIN(name) { #name, name, PM_COUNT(name), offsetof(struct pm_machine, name) }
static const struct pm_group before_caches[] = { PLAIN(turbo), PLAIN(core), PLAIN(vector),
                                                 PLAIN(divider) };
static const struct pm_group after_tlbs[] = { PLAIN(interconnect), PLAIN(memory), PLAIN(openmp),
                                              PLAIN(link) };

static struct pm_part plain_part(const struct pm_group *group)
{
    return (struct pm_part){ group, group->element, group->offset };
}

bool pm_machine_part(const struct pm_machine *machine, size_t index, struct pm_part *part)
{
    size_t caches = 1 + PM_COUNT(before_caches), tlbs = caches + machine->cache_count;
    size_t rest = tlbs + machine->tlb_count;
    if (index == 0)
        *part = (struct pm_part){ &pm_processor_group, "", 0 };
    else if (index < caches)
        *part = plain_part(&before_caches[index - 1]);
    else if (index < tlbs)
        *part =
            (struct pm_part){ &pm_cache_group, machine->caches[index - caches].name,
                              pm_cache_group.offset + (index - caches) * sizeof(struct pm_cache) };
    else if (index < rest)
        *part = (struct pm_part){ &pm_tlb_group, machine->tlbs[index - tlbs].name.text,
                                  pm_tlb_group.offset + (index - tlbs) * sizeof(struct pm_tlb) };
    else if (index < rest + PM_COUNT(after_tlbs))
        *part = plain_part(&after_tlbs[index - rest]);
    return index < rest + PM_COUNT(after_tlbs);
}

struct pm_label pm_part_figure_name(struct pm_part part, size_t index)
{
    struct pm_label label;
    snprintf(label.text, sizeof label.text, "%.30s%s%s", part.name, *part.name ? "." : "",
             part.group->rows[index].field.name);
    return label;
}
