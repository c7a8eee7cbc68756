# The words of a scene graph that flout can use. Any other is passed over. _ stands for a space.

# Nouns that ../language/nouns.yaml lacks, by its kinds.
kinds:
  person: couple crowd tennis_player soccer_player baseball_player
  plant: pine_tree tree_branch stump weed tree_trunk
  produce: raspberry blueberry mango avocado artichoke pickle beet plantain cabbage raisin walnut nut garlic
  dish: bun biscuit
  food: >-
    bacon ham beef pepperoni ice_cream cereal yogurt macaroni topping sprinkle ketchup mustard
    tomato_sauce potato_salad granola
  clothing: tank_top clothes leggings cowboy_hat bandana jumpsuit
  accessory: knee_pad wristband eye_glasses baseball_mitt ring
  fabric: placemat canopy blind
  vehicle: train_car crane
  furniture: >-
    coffee_table side_table dining_table picnic_table ottoman barrier staircase cabinet_door
  shaped: street_sign license_plate pizza_pan cutting_board
  utensil: >-
    coffee_cup skillet planter cooler luggage floor_lamp desk_lamp lamp_shade soap_dish salt_shaker
    pepper_shaker cake_stand
  object: >-
    computer_mouse computer_monitor tennis_ball mouse_pad dvd_player wii_controller mailbox
    stuffed_animal light_switch toilet_paper paper_towel stapler rice_cooker radiator soap dryer
    hair_dryer dish_washer notepad menu sponge bell dispenser vending_machine control_panel
    steering_wheel light_fixture receipt trash power_line paper symbol
  building: clock_tower bus_stop cabin hangar cathedral kiosk doorway tunnel
  room: skate_park train_station courtyard swimming_pool
  surface: walkway crosswalk patio
  ground: shore hillside gravel mud
  backdrop: air fog
  part: hair tail mane beak beard mustache fur windshield crust

# A graph and a question may call one object by any of these.
synonyms: [
  man guy gentleman, woman lady, boy child kid, girl child kid, sofa couch, bike bicycle,
  plane airplane aircraft jet, racket racquet, tv television, phone cell_phone cellphone,
  pants trousers jeans, shirt t-shirt jersey blouse, hat cap, coat jacket, road street,
  fridge refrigerator, donut doughnut, motorcycle motorbike scooter, rock stone boulder,
  bush shrub hedge, rug carpet, counter countertop, table desk, cup mug, pole post,
  curtain drape, shoe sneaker, monitor screen, ocean sea water, bag purse handbag,
  remote remote_control controller, car suv taxi,
]

# A question can use these for many kinds of object, so they never identify one.
general: >-
  animal vehicle food fruit vegetable veggie device appliance meal dessert drink beverage meat
  object item toy container building structure room plant clothes outfit dish machine light
  topping liquid creature pet frame board seat
# Kinds that are alike enough for one to give another away, and other words that ask for them.
groups:
  person: {kinds: person, words: who whom whose anyone someone gender}
  animal: {kinds: animal, words: ""}
  food: {kinds: produce dish food, words: eating drinking flavor baked herb seafood ingredient}
  clothing: {kinds: top clothing accessory, words: clothing wear wears wearing dressed worn}
  furniture: {kinds: furniture shaped, words: furniture}
  vehicle: {kinds: vehicle, words: watercraft riding driving}
  gear: {kinds: object utensil, words: utensil equipment sport game playing activity action doing}
  place: {kinds: room surface ground backdrop building, words: place}

# In the order in which English puts them before a noun.
attributes:
  size: large small tall long huge tiny little
  shape: round square rectangular triangular octagonal
  age: young
  state: >-
    open closed parked sliced cooked grilled toasted glazed shredded cloudy leafy snowy grassy
    rocky calm shiny fluffy wet paved dirty rusty smiling
  pattern: striped plaid checkered floral colorful
  color: >-
    white black green blue brown red gray yellow orange silver pink purple tan gold beige teal
    maroon khaki dark_brown light_brown dark_blue light_blue cream_colored blond
  material: >-
    wood metal glass plastic brick concrete stone leather denim paper wicker marble ceramic
    porcelain stainless_steel bamboo cardboard chain-link hardwood straw rubber
said_as: {wood: wooden, cream colored: cream-colored}
# Said of a person, a colour or a size could read as race or build.
of_people: young smiling blond

# What a question may ask about a thing, and the words that show it. A material hints at a colour
# and a colour at a state, so a question about one of these gets none of them.
aspects:
  look:
    attributes: state pattern color material
    words: >-
      color colors colour colours colored material materials made makes make pattern dark light
      bright grey golden wooden metallic blonde brunette weather mood happy sad clean dry
  form:
    attributes: size shape age
    words: >-
      size shape height length width age big bigger larger smaller taller short shorter longer wide
      narrow thin thick old older younger high low

# Relations by family. A question about one of a family gets none of that family.
relations:
  place: >-
    on in inside on_top_of above below under underneath sitting_on standing_on lying_on walking_on
    parked_on hanging_on mounted_on sitting_in standing_in lying_in grazing_on resting_on
    running_on sitting_on_top_of leaning_on jumping_on
  depth: behind in_front_of standing_behind standing_in_front_of
  near: >-
    near next_to beside by close_to standing_beside standing_next_to parked_next_to sitting_beside
  wearing: wearing
  holding: holding carrying catching throwing
  riding: riding
  left or right: to_the_left_of to_the_right_of
asking_for:
  place: on in inside top above below under underneath beneath over atop covering covered at
  depth: behind front back before
  near: near next beside by close closest around touching
  wearing: wear wears wearing worn dressed
  holding: hold holds holding held carry carries carrying grabbing eating hitting throwing catching
  riding: ride rides riding driving
  any action: with using playing doing pose action activity sport
  left or right: left right side sides
