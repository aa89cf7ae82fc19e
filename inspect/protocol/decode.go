package protocol

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"strings"
)

// object is a JSON object whose values are still text.
type object map[string]json.RawMessage

// decode reads a command strictly. A field tagged need must be given, and not as null unless the tag says what it is.
func decode[Reply any](keys object, into Command[Reply]) error {
	text, err := json.Marshal(keys)
	if err != nil {
		return err
	}
	d := json.NewDecoder(bytes.NewReader(text))
	d.DisallowUnknownFields()
	if err := d.Decode(into); err != nil {
		return explain(err)
	}
	return missingKeys(reflect.TypeOf(into).Elem(), keys)
}

func missingKeys(t reflect.Type, keys object) error {
	for _, field := range reflect.VisibleFields(t) {
		key, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		value := keys[key]
		switch what, needed := field.Tag.Lookup("need"); {
		case what != "" && value == nil:
			return fmt.Errorf("%q is missing: it must be %s", key, what)
		case needed && what == "" && (value == nil || string(value) == "null"):
			return fmt.Errorf("%q is missing", key)
		}
		if key != "" && value != nil {
			if err := missingWithin(field.Type, value); err != nil {
				return err
			}
		}
	}
	return nil
}

// missingWithin looks into a value that is known to decode as t.
func missingWithin(t reflect.Type, value json.RawMessage) error {
	switch {
	case t.Kind() == reflect.Pointer && string(value) != "null":
		return missingWithin(t.Elem(), value)
	case t.Kind() == reflect.Struct:
		var keys object
		if err := json.Unmarshal(value, &keys); err != nil {
			return err
		}
		return missingKeys(t, keys)
	case t.Kind() == reflect.Slice && t.Elem().Kind() == reflect.Struct:
		var items []json.RawMessage
		if err := json.Unmarshal(value, &items); err != nil {
			return err
		}
		for i, item := range items {
			if err := missingWithin(t.Elem(), item); err != nil {
				return fmt.Errorf("%w, in item %d", err, i)
			}
		}
	}
	return nil
}

// explain words a decoding error for someone who wrote JSON, not Go.
func explain(err error) error {
	if _, broken := errors.AsType[*json.SyntaxError](err); broken {
		return fmt.Errorf("%w: a command is a JSON object on one line, with its keys in double quotes", err)
	}
	var wrong *json.UnmarshalTypeError
	if !errors.As(err, &wrong) {
		return errors.New(strings.Replace(strings.TrimPrefix(err.Error(), "json: "), "unknown field", "unknown key", 1))
	}
	if wrong.Field == "" {
		return fmt.Errorf("a command is a JSON object, not this %s", wrong.Value)
	}
	return fmt.Errorf("%q cannot be this %s", wrong.Field[strings.LastIndexByte(wrong.Field, '.')+1:], wrong.Value)
}
