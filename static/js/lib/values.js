// A field's value as text, for sending it and for keeping it as a draft.
export const valueIn = (field) => (field.type === "checkbox" ? String(field.checked) : field.value);

export function putInto(field, value) {
  const isOffered = !field.options || [...field.options].some((option) => option.value === value);
  if (field.type === "checkbox") field.checked = value === "true";
  else if (isOffered && field.value !== value) field.value = value;
}
