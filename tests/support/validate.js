// Usage: node validate.js SCHEMA FILE...
// Checks files against the part of JSON Schema that npcwhy's schemas use, and refuses the rest.
'use strict';
const fs = require('fs');

function read(path) {
    const keepStrings = (match, string) => string ?? '';
    return JSON.parse(fs.readFileSync(path, 'utf8').replace(/^\uFEFF/, '')
        .replace(/("(?:\\.|[^"\\])*")|\/\/.*|\/\*[^]*?\*\//g, keepStrings)
        .replace(/("(?:\\.|[^"\\])*")|,(?=\s*[\]}])/g, keepStrings));
}

const [schemaPath, ...paths] = process.argv.slice(2);
const root = read(schemaPath);
const kindOf = value => value === null ? 'null' : Array.isArray(value) ? 'array' : typeof value;
const hasType = (value, type) => type === 'integer' ? Number.isInteger(value) : kindOf(value) === type;

// Each keyword: the kind of value that it applies to, and whether the value passes.
const assertions = {
    type: [null, (value, types) => [types].flat().some(type => hasType(value, type))],
    enum: [null, (value, choices) => choices.includes(value)],
    anyOf: [null, (value, schemas) => schemas.some(each => faults(value, each, '').length === 0)],
    pattern: ['string', (value, pattern) => new RegExp(pattern).test(value)],
    minimum: ['number', (value, least) => value >= least],
    maximum: ['number', (value, most) => value <= most],
    minItems: ['array', (value, least) => value.length >= least],
    maxItems: ['array', (value, most) => value.length <= most],
    uniqueItems: ['array', value => new Set(value).size === value.length],
    minProperties: ['object', (value, least) => Object.keys(value).length >= least],
    required: ['object', (value, keys) => keys.every(key => key in value)],
};
const otherKeywords = ['items', 'properties', 'additionalProperties', '$schema', 'title',
    'description', 'definitions', 'allowComments', 'allowTrailingCommas'];

function faults(value, schema, where) {
    if (typeof schema === 'boolean') {
        return schema ? [] : [`${where}: unknown key`];
    }
    if (schema.$ref) {
        return faults(value, schema.$ref.split('/').slice(1).reduce((at, key) => at[key], root), where);
    }
    const kind = kindOf(value);
    const own = Object.keys(schema).filter(keyword => !otherKeywords.includes(keyword))
        .filter(keyword => {
            const [appliesTo, passes] = assertions[keyword];
            return (appliesTo ?? kind) === kind && !passes(value, schema[keyword]);
        })
        .map(keyword => `${where}: fails ${keyword}`);
    const schemaOf = key => kind === 'array' ? schema.items
        : schema.properties?.[key] ?? schema.additionalProperties;
    const members = kind === 'array' || kind === 'object' ? Object.entries(value) : [];
    return own.concat(members.flatMap(([key, item]) =>
        faults(item, schemaOf(key) ?? true, `${where}/${key}`)));
}

const found = paths.flatMap(path => faults(read(path), root, `${path}#`));
found.forEach(fault => console.log(fault));
process.exitCode = found.length > 0 || paths.length === 0 ? 1 : 0;
