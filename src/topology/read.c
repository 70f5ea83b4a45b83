#include "topology/read.h"

#include "base/file.h"

#include <libxml/parser.h>
#include <string.h>

enum { MOST_BYTES = 64 << 20 };

static bool is_called(const xmlNode *node, const char *name)
{
    return xmlStrEqual(node->name, BAD_CAST name);
}

static bool has_value(const xmlNode *node, const char *attribute, const char *start)
{
    xmlChar *value = xmlGetNoNsProp(node, BAD_CAST attribute);
    bool found = value && strncmp((const char *)value, start, strlen(start)) == 0;
    xmlFree(value);
    return found;
}

/* hwloc 2 refuses format 3, which describes processors, caches and memory as format 2 does. What
 * differs is in devices, distances and remarks, so those go. */
static void keep_processors(xmlNode *parent, bool at_top)
{
    for (xmlNode *node = xmlFirstElementChild(parent), *next = nullptr; node; node = next) {
        next = xmlNextElementSibling(node);
        bool is_device = has_value(node, "type", "Bridge") || has_value(node, "type", "PCIDev") ||
                         has_value(node, "type", "OSDev");
        if (is_device || (at_top && !is_called(node, "object") && !is_called(node, "cpukind"))) {
            xmlUnlinkNode(node);
            xmlFreeNode(node);
        } else {
            keep_processors(node, false);
        }
    }
}

static void ignore_error(void *context, xmlError *found)
{
    (void)context;
    (void)found;
}

static xmlDoc *parse(struct pm_text text, const char *path, struct pm_error *error)
{
    xmlSetStructuredErrorFunc(nullptr, ignore_error);
    xmlDoc *document = xmlReadMemory(text.data, (int)text.size, nullptr, nullptr, XML_PARSE_NONET);
    xmlSetStructuredErrorFunc(nullptr, nullptr);
    const xmlError *found = xmlGetLastError();
    const char *message = found && found->message ? found->message : "it is empty";
    if (!document)
        pm_fail(error, ((struct pm_place){ path, found ? found->line : 0, 0 }),
                "this is not well-formed XML (%.*s); make the file with `lstopo FILE.xml`",
                (int)strcspn(message, "\n"), message);
    return document;
}

/* hwloc 2.9 crashes on an object that has a set without its complete one. */
static void complete_sets(xmlNode *object)
{
    static const char *const names[][2] = { { "cpuset", "complete_cpuset" },
                                            { "nodeset", "complete_nodeset" } };
    for (size_t i = 0; i < PM_COUNT(names); i++) {
        xmlChar *set = xmlGetProp(object, BAD_CAST names[i][0]);
        if (set && !xmlHasProp(object, BAD_CAST names[i][1]))
            xmlSetProp(object, BAD_CAST names[i][1], set);
        xmlFree(set);
    }
    for (xmlNode *child = xmlFirstElementChild(object); child; child = xmlNextElementSibling(child))
        if (is_called(child, "object"))
            complete_sets(child);
}

/* The file as UTF-8 that this hwloc reads. The caller frees it with xmlFree. */
static bool normalise(struct pm_text text, const char *path, xmlChar **xml, int *size,
                      struct pm_error *error)
{
    xmlDoc *document = parse(text, path, error);
    if (!document)
        return false;
    xmlNode *root = xmlDocGetRootElement(document);
    bool ok = is_called(root, "topology") ||
              pm_fail(error, ((struct pm_place){ path, xmlGetLineNo(root), 0 }),
                      "this file holds a <%s>, not a <topology>; make one with `lstopo FILE.xml`",
                      root->name);
    if (ok && HWLOC_API_VERSION < 0x30000 && has_value(root, "version", "3.")) {
        keep_processors(root, true);
        xmlSetProp(root, BAD_CAST "version", BAD_CAST "2.0");
    }
    if (ok) {
        complete_sets(root);
        xmlDocDumpMemoryEnc(document, xml, size, "UTF-8");
    }
    xmlFreeDoc(document);
    return ok && (*xml || pm_fail_memory(error));
}

static void destroy(void *topology)
{
    hwloc_topology_destroy(topology);
}

bool pm_topology_read(const char *path, struct pm_arena *arena, hwloc_topology_t *topology,
                      struct pm_error *error)
{
    struct pm_text text;
    xmlChar *xml = nullptr;
    int size = 0;
    if (hwloc_topology_init(topology) != 0 || !pm_arena_adopt(arena, *topology, destroy))
        return pm_fail_memory(error);
    if (!pm_file_read(path, MOST_BYTES, arena, &text, error) ||
        !normalise(text, path, &xml, &size, error))
        return false;
    /* The file describes the hardware, whichever part of it its writer was allowed to use. */
    bool loaded =
        hwloc_topology_set_flags(*topology, HWLOC_TOPOLOGY_FLAG_INCLUDE_DISALLOWED) == 0 &&
        hwloc_topology_set_xmlbuffer(*topology, (const char *)xml, size + 1) == 0 &&
        hwloc_topology_load(*topology) == 0;
    xmlFree(xml);
    return loaded || pm_fail(error, (struct pm_place){ .file = path },
                             "hwloc cannot read this topology; HWLOC_XML_VERBOSE=1 shows why, and "
                             "`lstopo --export-xml-flags v2 FILE.xml` writes one that it can");
}
