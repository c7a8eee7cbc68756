# The nouns that a probe may be about, by kind. The kind decides what can be said of a noun, so
# an unlisted noun is never described: it might be an abstraction or a person.
# Singular forms, with _ for a space.
kinds:
  person: >-
    man woman person people boy girl child kid baby toddler lady guy gentleman adult teenager
    player batter catcher pitcher umpire referee goalie athlete skier snowboarder surfer
    skateboarder skater rider cyclist biker motorcyclist driver passenger pedestrian spectator
    chef officer policeman soldier worker vendor photographer bride groom mother father mom
    dad student teacher doctor nurse farmer jockey cowboy astronaut pilot male female tourist
    waiter customer boarder fisherman firefighter coach human
  animal: >-
    animal dog puppy cat kitten bird horse pony cow bull calf sheep lamb goat pig bear polar_bear
    cub elephant giraffe zebra lion tiger monkey deer rabbit squirrel duck goose swan seagull
    pigeon parrot owl eagle hummingbird fish bee butterfly insect turtle donkey camel hippo rhino
    antelope ram ostrich fox wolf creature pet
  plant: >-
    plant tree palm_tree bush shrub flower rose tulip daisy orchid sunflower bouquet leaf branch
    cactus fern vine hedge rock stone boulder log cloud wave
  produce: >-
    fruit vegetable veggie banana apple orange lemon lime grape strawberry berry cherry peach
    pear pineapple watermelon melon tomato potato carrot onion pepper cucumber mushroom olive
    bean pea pumpkin egg
  dish: >-
    pizza cake cupcake donut doughnut cookie pie pastry muffin sandwich burger hamburger hot_dog
    hotdog sausage bagel pancake waffle salad dessert meal steak loaf
  food: >-
    food bread cheese meat rice pasta soup sauce broccoli lettuce corn chocolate frosting icing
    wine beer juice coffee tea milk soda drink beverage liquid
  top: shirt blouse dress jersey
  clothing: >-
    t-shirt tshirt sweater sweatshirt hoodie jacket coat suit wetsuit vest skirt
    pants jeans shorts trousers uniform outfit apron tie necktie scarf sock hat cap
    costume robe bikini swimsuit
  accessory: >-
    shoe boot sneaker sandal flip_flop glove mitt helmet belt collar leash necklace bracelet
    watch glasses sunglasses goggles headband headphones mask visor sash harness saddle
  fabric: >-
    blanket bedspread comforter quilt bedsheet sheet pillow cushion towel napkin tablecloth
    curtain drape rug carpet mat umbrella flag kite tent awning wallpaper
  vehicle: >-
    vehicle car truck fire_truck van bus taxi cab jeep suv tractor trailer cart carriage wagon
    train tram trolley locomotive motorcycle motorbike scooter bike bicycle boat ship canoe kayak
    sailboat ferry plane airplane aircraft jet helicopter rocket shuttle stroller wheelchair
  furniture: >-
    chair couch sofa bench stool bed crib desk dresser nightstand shelf bookshelf bookcase cabinet
    cupboard drawer counter countertop rack headboard door gate fence railing pole post
    ladder tripod barrel crate basket
  shaped: >-
    table plate dish platter tray saucer mirror clock window frame sign coin pan box
  utensil: >-
    cup mug glass bowl bottle jar jug vase pot kettle teapot bucket container bin trash_can
    garbage_can spoon fork knife spatula strainer handle bat lamp chandelier statue sculpture
    bag handbag purse backpack suitcase
  object: >-
    ball baseball_bat racket racquet frisbee skateboard surfboard snowboard ski sled board toy
    teddy_bear doll balloon book magazine newspaper poster banner painting sticker tag label
    candle toothbrush brush comb scissors pen pencil hammer rope cable cord hose pipe wheel tire
    propeller wing engine laptop computer keyboard mouse monitor screen television tv phone
    cell_phone cellphone smartphone remote remote_control controller camera speaker microphone
    printer refrigerator fridge oven stove microwave toaster blender dishwasher appliance machine
    device sink toilet bathtub tub faucet shower fireplace fan hydrant fire_hydrant meter
    parking_meter stop_sign traffic_light street_light streetlight streetlamp stoplight cone net
    button lid outlet trophy figurine guitar piano parachute ramp logo arrow lift handlebar
    object item light roll seat slide swing dugout bleacher scoreboard billboard
  building: >-
    building house tower church castle temple barn shed lighthouse skyscraper bridge wall roof
    balcony chimney arch archway fountain pier dock structure
  room: >-
    room kitchen bathroom restroom bedroom living_room dining_room office classroom garage hallway
    restaurant cafe bar store shop market bakery library museum station airport terminal stadium
    park zoo yard backyard garden farm enclosure harbor city town forest lake pond river pool
    island mountain hill beach intersection parking_lot playground woods
    arena gym
  surface: floor road street sidewalk path platform court ceiling
  ground: >-
    ground pavement trail track runway field lawn pasture slope mound grass sand snow dirt water
    ocean sea hay
  backdrop: sky smoke
  spot: background foreground corner distance air

# The preposition for being at a place. Anything else has things near it.
at:
  "on": >-
    table desk counter countertop shelf bookshelf dresser nightstand rack bed couch sofa
    bench chair stool plate platter tray saucer napkin blanket rug carpet mat towel pillow stove
    floor ground road street sidewalk pavement path trail track runway platform field court lawn
    slope mound grass sand ceiling wall roof balcony bridge pier dock beach island mountain hill farm
    playground pole post branch rock log ramp board skateboard surfboard snowboard sled horse bike
    bicycle motorcycle scooter boat ship ferry tripod lake river
  in: >-
    room kitchen bathroom restroom bedroom living_room dining_room office classroom garage hallway
    restaurant cafe store shop bakery library museum terminal stadium park yard backyard garden
    enclosure harbor city town forest woods dugout arena gym
    pond pool parking_lot pasture snow dirt water ocean sea sky
    air background foreground corner distance bowl cup mug glass jar vase pot pan basket bucket
    box container crate bag suitcase sink bathtub tub oven microwave refrigerator fridge cabinet
    cupboard drawer crib stroller tent barn tree
  at: bar market station airport zoo intersection

plurals: {men: man, women: woman, children: child, people: people, gentlemen: gentleman,
  policemen: policeman, fishermen: fisherman, leaves: leaf, knives: knife, shelves: shelf,
  bookshelves: bookshelf, calves: calf, loaves: loaf, scarves: scarf, wolves: wolf, geese: goose,
  mice: mouse, pants: pants, jeans: jeans, shorts: shorts, trousers: trousers, glasses: glasses,
  sunglasses: sunglasses, goggles: goggles, headphones: headphones, scissors: scissors}
