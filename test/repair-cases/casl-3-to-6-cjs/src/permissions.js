const { Ability, AbilityBuilder, ForbiddenError } = require('@casl/ability');

function guest() {
  return AbilityBuilder.define((can) => can('read', 'Page'));
}

function editor() {
  const { can, cannot, rules } = AbilityBuilder.extract();
  can('manage', 'Page');
  cannot('delete', 'Page');
  return new Ability(rules);
}

function requireAction(rules, action) {
  const ability = new Ability(rules);
  try {
    ability.throwUnlessCan(action, 'Page');
    return 'allowed';
  } catch (error) {
    if (error instanceof ForbiddenError) return 'forbidden';
    throw error;
  }
}

const fromStored = (rules) => new Ability(rules);

module.exports = { guest, editor, requireAction, fromStored };
