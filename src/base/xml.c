#include "base/xml.h"

#include "base/name.h"

#include <libxml/SAX2.h>
#include <libxml/parser.h>
#include <string.h>

/* libxml2 counts the lines of elements in 16 bits. */
enum { MOST_LINES = 65000, MOST_ATTRIBUTES = 256 };
static const char spaces[] = " \t\r\n";

struct reading {
    const char *path;
    struct pm_arena *arena;
    struct pm_error *error;
    bool failed;
};

static void keep_first_error(void *context, xmlError *found)
{
    struct reading *reading = context;
    if (reading->failed || found->level < XML_ERR_ERROR)
        return;
    const char *message = found->message ? found->message : "";
    reading->failed = true;
    pm_fail(reading->error, ((struct pm_place){ reading->path, found->line, 0 }),
            "this is not well-formed XML: %.*s", (int)strcspn(message, "\n"), message);
}

static void refuse_doctype(void *context, const xmlChar *name, const xmlChar *public_id,
                           const xmlChar *system_id)
{
    (void)name, (void)public_id, (void)system_id;
    xmlParserCtxt *parser = context;
    struct reading *reading = parser->_private;
    reading->failed = true;
    pm_fail(reading->error, ((struct pm_place){ reading->path, xmlSAX2GetLineNumber(parser), 0 }),
            "a DOCTYPE is not allowed; remove it, and write out what its entities stood for");
    xmlStopParser(parser);
}

/* Takes `text`, which libxml2 allocated. */
static const char *keep(struct reading *reading, xmlChar *text)
{
    const char *copy = pm_arena_copy(reading->arena, (const char *)text, (size_t)xmlStrlen(text));
    xmlFree(text);
    if (!copy)
        reading->failed = !pm_fail_memory(reading->error);
    return copy;
}

static bool copy_element(struct reading *reading, xmlNode *node, struct pm_element *element)
{
    element->name = keep(reading, xmlStrdup(node->name));
    element->where = (struct pm_place){ reading->path, xmlGetLineNo(node), 0 };
    for (xmlAttr *attribute = node->properties; attribute; attribute = attribute->next) {
        if (attribute->ns)
            continue;
        if (element->attribute_count == MOST_ATTRIBUTES)
            return pm_fail(reading->error, element->where, "<%s> has more than %d attributes",
                           node->name, MOST_ATTRIBUTES);
        element->attributes = pm_arena_grow(reading->arena, element->attributes,
                                            element->attribute_count, sizeof *element->attributes);
        if (!element->attributes)
            return pm_fail_memory(reading->error);
        element->attributes[element->attribute_count++] =
            (struct pm_attribute){ keep(reading, xmlStrdup(attribute->name)),
                                   keep(reading, xmlNodeGetContent((xmlNode *)attribute)) };
    }
    return !reading->failed;
}

static bool copy_tree(struct reading *reading, xmlNode *top, struct pm_element *root)
{
    root->text = "";
    root->children = pm_arena_alloc(reading->arena, xmlChildElementCount(top), sizeof *root);
    if (!root->children)
        return pm_fail_memory(reading->error);
    for (xmlNode *node = xmlFirstElementChild(top); node; node = xmlNextElementSibling(node)) {
        struct pm_element *child = &root->children[root->child_count++];
        const xmlNode *inner = xmlFirstElementChild(node);
        if (inner)
            return pm_fail(
                reading->error, ((struct pm_place){ reading->path, xmlGetLineNo(inner), 0 }),
                "<%s> stands inside <%s>; put it directly under <%s>, or write it as an attribute",
                inner->name, node->name, top->name);
        child->text = keep(reading, xmlNodeGetContent(node));
        if (!copy_element(reading, node, child))
            return false;
    }
    return copy_element(reading, top, root);
}

static bool check_lines(struct pm_text text, const char *path, struct pm_error *error)
{
    size_t lines = 0;
    for (size_t i = 0; i < text.size; i++)
        lines += text.data[i] == '\n';
    struct pm_place where = { .file = path };
    if (text.size == 0)
        return pm_fail(error, where,
                       "the file is empty; 'perfmodel list' shows ones to start from");
    return lines <= MOST_LINES || pm_fail(error, where, "it has more than %d lines", MOST_LINES);
}

bool pm_xml_parse(struct pm_text text, const char *path, struct pm_arena *arena,
                  struct pm_element *root, struct pm_error *error)
{
    *root = (struct pm_element){};
    if (!check_lines(text, path, error))
        return false;
    xmlInitParser();
    xmlParserCtxt *parser = xmlNewParserCtxt();
    if (!parser)
        return pm_fail_memory(error);
    struct reading reading = { path, arena, error, false };
    parser->_private = &reading;
    parser->sax->internalSubset = refuse_doctype;
    /* The handler is the thread's, and the only one that hears of encoding errors. */
    xmlStructuredErrorFunc outer = xmlStructuredError;
    void *outer_context = xmlStructuredErrorContext;
    xmlSetStructuredErrorFunc(&reading, keep_first_error);
    xmlDoc *document =
        xmlCtxtReadMemory(parser, text.data, (int)text.size, nullptr, nullptr, XML_PARSE_NONET);
    xmlSetStructuredErrorFunc(outer_context, outer);
    bool done =
        !reading.failed && (document ? copy_tree(&reading, xmlDocGetRootElement(document), root)
                                     : pm_fail_memory(error));
    xmlFreeDoc(document);
    xmlFreeParserCtxt(parser);
    return done;
}

const char *pm_xml_attribute(const struct pm_element *element, const char *name)
{
    for (size_t i = 0; i < element->attribute_count; i++)
        if (pm_name_equal(element->attributes[i].name, name))
            return element->attributes[i].value;
    return nullptr;
}

bool pm_xml_check_attributes(const struct pm_element *element, const char *const *known,
                             struct pm_error *error)
{
    for (size_t i = 0; i < element->attribute_count; i++) {
        struct pm_nearest nearest = { .typed = element->attributes[i].name };
        const char *const *name = known;
        for (; *name && !pm_name_equal(*name, nearest.typed); name++)
            pm_nearest_offer(&nearest, *name);
        if (!*name)
            return pm_fail(error, element->where, "<%s> has no attribute '%s'%s", element->name,
                           nearest.typed, pm_nearest_hint(&nearest).text);
    }
    return true;
}

bool pm_xml_check_root(const struct pm_element *root, const char *name, struct pm_error *error)
{
    const char *format = pm_xml_attribute(root, "format");
    if (!pm_name_equal(root->name, name))
        return pm_fail(error, root->where, "this file holds a <%s>, where a <%s> is needed%s",
                       root->name, name,
                       pm_name_equal(root->name, "topology")
                           ? "; convert it with 'perfmodel import'"
                           : "; give the machine first, then the model");
    if (!format)
        return pm_fail(error, root->where, "<%s> has no format; add format=\"1\"", name);
    return pm_name_equal(format, "1") ||
           pm_fail(error, root->where,
                   "the format is '%s', and this release reads format 1; use a later perfmodel",
                   format);
}

const char *pm_xml_words(const struct pm_element *element, struct pm_arena *arena)
{
    char *words = pm_arena_alloc(arena, strlen(element->text) + 1, 1), *to = words;
    const char *from = element->text + strspn(element->text, spaces);
    while (words && *from) {
        size_t length = strcspn(from, spaces);
        if (to > words)
            *to++ = ' ';
        to = mempcpy(to, from, length);
        from += length + strspn(from + length, spaces);
    }
    return words;
}
