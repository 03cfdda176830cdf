# Generated from segue.contracts by `make asyncapi`.
asyncapi: 3.0.0
info:
  title: Segue
  version: 0.1.0
  description: Segue's public topics. kafka.md has the rules that no schema states.
defaultContentType: application/json
servers:
  kafka:
    host: '{server}'
    protocol: kafka
    variables: {server: {description: '`segue status` prints it.'}}
channels:
  scrobbles:
    address: '{namespace}.scrobbles'
    parameters: {namespace: {$ref: '#/components/parameters/namespace'}}
    description: Listens. Key, partition, order and repeats do not matter.
    messages:
      Scrobble: {payload: {$ref: '#/components/schemas/Scrobble'}}
      Scrobbles: {payload: {type: array, items: {$ref: '#/components/schemas/Scrobble'}, maxItems: 1000}}
  edits:
    address: '{namespace}.edits'
    parameters: {namespace: {$ref: '#/components/parameters/namespace'}}
    description: Deletions, feedback and playlists. The edit that was appended last wins.
    messages:
      DeleteListen: {payload: {$ref: '#/components/schemas/DeleteListen'}}
      EraseListener: {payload: {$ref: '#/components/schemas/EraseListener'}}
      Love: {payload: {$ref: '#/components/schemas/Love'}}
      Dislike: {payload: {$ref: '#/components/schemas/Dislike'}}
      Rate: {payload: {$ref: '#/components/schemas/Rate'}}
      ClearRating: {payload: {$ref: '#/components/schemas/ClearRating'}}
      Block: {payload: {$ref: '#/components/schemas/Block'}}
      Unblock: {payload: {$ref: '#/components/schemas/Unblock'}}
      LeaveOut: {payload: {$ref: '#/components/schemas/LeaveOut'}}
      PutBack: {payload: {$ref: '#/components/schemas/PutBack'}}
      Shown: {payload: {$ref: '#/components/schemas/Shown'}}
      SavePlaylist: {payload: {$ref: '#/components/schemas/SavePlaylist'}}
      DeletePlaylist: {payload: {$ref: '#/components/schemas/DeletePlaylist'}}
  requests:
    address: '{namespace}.requests'
    parameters: {namespace: {$ref: '#/components/parameters/namespace'}}
    description: Questions to the recommender. Asking changes nothing.
    messages:
      Recommend:
        payload: {$ref: '#/components/schemas/Recommend'}
        traits: [{$ref: '#/components/messageTraits/request'}]
      ShowHistory:
        payload: {$ref: '#/components/schemas/ShowHistory'}
        traits: [{$ref: '#/components/messageTraits/request'}]
      ShowPortrait:
        payload: {$ref: '#/components/schemas/ShowPortrait'}
        traits: [{$ref: '#/components/messageTraits/request'}]
      ShowPreferences:
        payload: {$ref: '#/components/schemas/ShowPreferences'}
        traits: [{$ref: '#/components/messageTraits/request'}]
      MakePlaylist:
        payload: {$ref: '#/components/schemas/MakePlaylist'}
        traits: [{$ref: '#/components/messageTraits/request'}]
      ShowProgrammes:
        payload: {$ref: '#/components/schemas/ShowProgrammes'}
        traits: [{$ref: '#/components/messageTraits/request'}]
  training:
    address: '{namespace}.training'
    parameters: {namespace: {$ref: '#/components/parameters/namespace'}}
    description: Orders to the trainer, which replies once the model serves.
    messages:
      Train:
        payload: {$ref: '#/components/schemas/Train'}
        traits: [{$ref: '#/components/messageTraits/request'}]
      UseModel:
        payload: {$ref: '#/components/schemas/UseModel'}
        traits: [{$ref: '#/components/messageTraits/request'}]
  replies:
    address: null
    description: 'The topic that a request names: segue.replies, or one that begins with that.'
    messages:
      History:
        payload: {$ref: '#/components/schemas/History'}
        traits: [{$ref: '#/components/messageTraits/reply'}]
      Playlist:
        payload: {$ref: '#/components/schemas/Playlist'}
        traits: [{$ref: '#/components/messageTraits/reply'}]
      Portrait:
        payload: {$ref: '#/components/schemas/Portrait'}
        traits: [{$ref: '#/components/messageTraits/reply'}]
      Preferences:
        payload: {$ref: '#/components/schemas/Preferences'}
        traits: [{$ref: '#/components/messageTraits/reply'}]
      Recommendations:
        payload: {$ref: '#/components/schemas/Recommendations'}
        traits: [{$ref: '#/components/messageTraits/reply'}]
      SavedProgrammes:
        payload: {$ref: '#/components/schemas/SavedProgrammes'}
        traits: [{$ref: '#/components/messageTraits/reply'}]
      Trained:
        payload: {$ref: '#/components/schemas/Trained'}
        traits: [{$ref: '#/components/messageTraits/reply'}]
      Failure:
        payload: {$ref: '#/components/schemas/Failure'}
        traits: [{$ref: '#/components/messageTraits/reply'}]
  dead-letters:
    address: '{namespace}.dead-letters'
    parameters: {namespace: {$ref: '#/components/parameters/namespace'}}
    description: What was refused, and why.
    messages: {DeadLetter: {payload: {$ref: '#/components/schemas/DeadLetter'}}}
operations:
  storeListens: {action: receive, channel: {$ref: '#/channels/scrobbles'}}
  storeEdits: {action: receive, channel: {$ref: '#/channels/edits'}}
  answer:
    action: receive
    channel: {$ref: '#/channels/requests'}
    reply:
      address: {location: $message.header#/reply_to}
      channel: {$ref: '#/channels/replies'}
      messages:
      - {$ref: '#/channels/replies/messages/History'}
      - {$ref: '#/channels/replies/messages/Playlist'}
      - {$ref: '#/channels/replies/messages/Portrait'}
      - {$ref: '#/channels/replies/messages/Preferences'}
      - {$ref: '#/channels/replies/messages/Recommendations'}
      - {$ref: '#/channels/replies/messages/SavedProgrammes'}
      - {$ref: '#/channels/replies/messages/Failure'}
  train:
    action: receive
    channel: {$ref: '#/channels/training'}
    reply:
      address: {location: $message.header#/reply_to}
      channel: {$ref: '#/channels/replies'}
      messages: [{$ref: '#/channels/replies/messages/Trained'}, {$ref: '#/channels/replies/messages/Failure'}]
  setAside: {action: send, channel: {$ref: '#/channels/dead-letters'}}
components:
  parameters: {namespace: {description: SEGUE_NAMESPACE, default: segue}}
  messageTraits:
    request:
      headers:
        type: object
        properties:
          reply_to: {type: string, pattern: '^[\w-]+\.replies[\w.-]*$', maxLength: 249}
          kafka_replyTopic: {type: string, description: Spring Kafka's name for reply_to.}
          kafka_replyPartition: {type: string, description: 'Four bytes, big-endian.'}
          correlation_id: {type: string, description: 'Up to 1,024 bytes, which the reply repeats.'}
          kafka_correlationId: {type: string, description: Spring Kafka's name for correlation_id.}
        anyOf: [{required: [reply_to]}, {required: [kafka_replyTopic]}]
      correlationId: {location: $message.header#/correlation_id}
    reply:
      headers:
        type: object
        properties:
          correlation_id: {type: string, description: 'Up to 1,024 bytes, which the reply repeats.'}
          kafka_correlationId: {type: string, description: Spring Kafka's name for correlation_id.}
      correlationId: {location: $message.header#/correlation_id}
  schemas:
    Scrobble:
      type: object
      properties:
        user: {type: string, minLength: 1, maxLength: 1000}
        listened_at:
          type: [number, string]
          minimum: 946684800
          maximum: 4102444800
          description: Unix seconds or RFC 3339
        artist: {type: string, minLength: 1, maxLength: 1000}
        track: {type: string, minLength: 1, maxLength: 1000}
        album: {type: [string, 'null'], minLength: 1, maxLength: 1000}
        duration: {type: [number, 'null'], maximum: 10000000.0, exclusiveMinimum: 0}
        artist_mbid: {type: [string, 'null'], minLength: 1, maxLength: 1000}
        track_mbid: {type: [string, 'null'], minLength: 1, maxLength: 1000}
        track_id: {type: [string, 'null'], minLength: 1, maxLength: 1000}
        skipped: {type: [boolean, 'null']}
      required: [user, listened_at, artist, track]
    DeleteListen:
      type: object
      properties:
        type: {const: delete_listen, type: string}
        user: {type: string, minLength: 1, maxLength: 1000}
        listened_at:
          type: [number, string]
          minimum: 946684800
          maximum: 4102444800
          description: Unix seconds or RFC 3339
        artist: {type: string, minLength: 1, maxLength: 1000}
        track: {type: string, minLength: 1, maxLength: 1000}
      required: [type, user, listened_at, artist, track]
    EraseListener:
      type: object
      properties:
        user: {type: string, minLength: 1, maxLength: 1000}
        type: {const: erase_listener, type: string}
      required: [user, type]
      additionalProperties: false
    Love:
      type: object
      properties:
        user: {type: string, minLength: 1, maxLength: 1000}
        artist: {type: string, minLength: 1, maxLength: 1000}
        track: {type: [string, 'null'], minLength: 1, maxLength: 1000}
        type: {const: love, type: string}
      required: [user, artist, type]
      additionalProperties: false
    Dislike:
      type: object
      properties:
        user: {type: string, minLength: 1, maxLength: 1000}
        artist: {type: string, minLength: 1, maxLength: 1000}
        track: {type: [string, 'null'], minLength: 1, maxLength: 1000}
        type: {const: dislike, type: string}
      required: [user, artist, type]
      additionalProperties: false
    Rate:
      type: object
      properties:
        user: {type: string, minLength: 1, maxLength: 1000}
        artist: {type: string, minLength: 1, maxLength: 1000}
        track: {type: [string, 'null'], minLength: 1, maxLength: 1000}
        type: {const: rate, type: string}
        stars: {type: integer, maximum: 5, minimum: 1}
      required: [user, artist, type, stars]
      additionalProperties: false
    ClearRating:
      type: object
      properties:
        user: {type: string, minLength: 1, maxLength: 1000}
        artist: {type: string, minLength: 1, maxLength: 1000}
        track: {type: [string, 'null'], minLength: 1, maxLength: 1000}
        type: {const: clear_rating, type: string}
      required: [user, artist, type]
      additionalProperties: false
    Block:
      type: object
      properties:
        user: {type: string, minLength: 1, maxLength: 1000}
        artist: {type: string, minLength: 1, maxLength: 1000}
        track: {type: [string, 'null'], minLength: 1, maxLength: 1000}
        type: {const: block, type: string}
        until:
          anyOf:
          - type: [number, string]
            minimum: 946684800
            maximum: 4102444800
            description: Unix seconds or RFC 3339
          - {type: 'null'}
      required: [user, artist, type]
      additionalProperties: false
    Unblock:
      type: object
      properties:
        user: {type: string, minLength: 1, maxLength: 1000}
        artist: {type: string, minLength: 1, maxLength: 1000}
        track: {type: [string, 'null'], minLength: 1, maxLength: 1000}
        type: {const: unblock, type: string}
      required: [user, artist, type]
      additionalProperties: false
    LeaveOut:
      type: object
      properties:
        user: {type: string, minLength: 1, maxLength: 1000}
        type: {const: leave_out, type: string}
        artist: {type: string, minLength: 1, maxLength: 1000}
      required: [user, type, artist]
      description: The artist's plays stay in the history, but say nothing of the listener's taste.
      additionalProperties: false
    PutBack:
      type: object
      properties:
        user: {type: string, minLength: 1, maxLength: 1000}
        type: {const: put_back, type: string}
        artist: {type: string, minLength: 1, maxLength: 1000}
      required: [user, type, artist]
      additionalProperties: false
    Song:
      type: object
      properties:
        artist: {type: string, minLength: 1, maxLength: 1000}
        track: {type: string, minLength: 1, maxLength: 1000}
      required: [artist, track]
    Shown:
      type: object
      properties:
        user: {type: string, minLength: 1, maxLength: 1000}
        type: {const: shown, type: string}
        items: {type: array, items: {$ref: '#/components/schemas/Song'}, maxItems: 500}
      required: [user, type, items]
      description: What a caller has shown to the listener. A reply's items can be sent as they are.
      additionalProperties: false
    Entry:
      type: object
      properties:
        artist: {type: string, minLength: 1, maxLength: 1000}
        track: {type: string, minLength: 1, maxLength: 1000}
        album: {type: [string, 'null'], minLength: 1, maxLength: 1000}
      required: [artist, track]
      description: A line of a playlist.
    SavePlaylist:
      type: object
      properties:
        type: {const: save_playlist, type: string}
        user: {type: [string, 'null'], minLength: 1, maxLength: 1000}
        title: {type: string, minLength: 1, maxLength: 1000}
        entries: {type: array, items: {$ref: '#/components/schemas/Entry'}, minItems: 1, maxItems: 5000}
        shared: {type: boolean, default: false}
        origin: {type: [string, 'null'], minLength: 1, maxLength: 1000}
      required: [type, title, entries]
      description: Replaces the same owner's playlist of that title.
      additionalProperties: false
    DeletePlaylist:
      type: object
      properties:
        type: {const: delete_playlist, type: string}
        user: {type: [string, 'null'], minLength: 1, maxLength: 1000}
        title: {type: string, minLength: 1, maxLength: 1000}
      required: [type, title]
      additionalProperties: false
    Artist:
      type: object
      properties: {artist: {type: string, minLength: 1, maxLength: 1000}}
      required: [artist]
      additionalProperties: false
    Recommend:
      type: object
      properties:
        type: {const: recommend, type: string}
        deadline: {anyOf: [{type: [string, number], format: date-time}, {type: 'null'}]}
        like:
          type: array
          items:
            anyOf:
            - {type: string, minLength: 1, maxLength: 1000}
            - {$ref: '#/components/schemas/Song'}
            - {$ref: '#/components/schemas/Artist'}
          maxItems: 100
          default: []
        history_days: {type: [integer, 'null'], maximum: 36500, minimum: 1}
        history_until:
          anyOf:
          - type: [number, string]
            minimum: 946684800
            maximum: 4102444800
            description: Unix seconds or RFC 3339
          - {type: 'null'}
        exclude:
          type: array
          items:
            anyOf:
            - {type: string, minLength: 1, maxLength: 1000}
            - {$ref: '#/components/schemas/Song'}
            - {$ref: '#/components/schemas/Artist'}
          maxItems: 5000
          default: []
        not_shown_days: {type: [integer, 'null'], maximum: 36500, minimum: 1}
        tags:
          type: array
          items: {type: string, minLength: 1, maxLength: 1000}
          maxItems: 10
          default: []
        library: {enum: [any, only, never], type: string, default: any}
        user: {type: [string, 'null'], minLength: 1, maxLength: 1000}
        count: {type: integer, maximum: 500, minimum: 1, default: 20}
        strategy:
          enum: [discover, transition, familiar, similar_songs, similar_artists, tags, hybrid, chart]
          type: string
          default: discover
        fallback: {anyOf: [{const: chart, type: string}, {type: 'null'}]}
        adventure: {type: [number, 'null'], maximum: 1, minimum: 0}
        region: {enum: [mean_vector, mean_end, fitted], type: string, default: fitted}
        avoid_holes: {type: boolean, default: false}
      required: [type]
      additionalProperties: false
    ShowHistory:
      type: object
      properties:
        type: {const: history, type: string}
        deadline: {anyOf: [{type: [string, number], format: date-time}, {type: 'null'}]}
        user: {type: string, minLength: 1, maxLength: 1000}
      required: [type, user]
      additionalProperties: false
    ShowPortrait:
      type: object
      properties:
        type: {const: portrait, type: string}
        deadline: {anyOf: [{type: [string, number], format: date-time}, {type: 'null'}]}
        user: {type: string, minLength: 1, maxLength: 1000}
      required: [type, user]
      additionalProperties: false
    ShowPreferences:
      type: object
      properties:
        type: {const: preferences, type: string}
        deadline: {anyOf: [{type: [string, number], format: date-time}, {type: 'null'}]}
        user: {type: string, minLength: 1, maxLength: 1000}
        count: {type: integer, maximum: 1000, minimum: 1, default: 1000}
        offset: {type: integer, minimum: 0, default: 0}
      required: [type, user]
      additionalProperties: false
    CountRule:
      type: object
      properties:
        field: {enum: [play_count, skip_count], type: string}
        op: {enum: [<, <=, '=', '!=', '>=', '>'], type: string}
        value: {type: integer, maximum: 1000000000, minimum: 0}
      required: [field, op, value]
      additionalProperties: false
    TagRule:
      type: object
      properties:
        field: {const: tag, type: string}
        op: {enum: [is, is_not, contains], type: string, default: is}
        value: {type: string, minLength: 1, maxLength: 1000}
      required: [field, value]
      additionalProperties: false
    LastPlayedRule:
      type: object
      properties:
        field: {const: last_played, type: string}
        op: {enum: [within_days, not_within_days], type: string}
        value: {type: integer, maximum: 100000, minimum: 0}
      required: [field, op, value]
      description: Days are counted back from the listener's last listen. Never is longer ago than any.
      additionalProperties: false
    MakePlaylist:
      type: object
      properties:
        type: {const: playlist, type: string}
        deadline: {anyOf: [{type: [string, number], format: date-time}, {type: 'null'}]}
        like:
          type: array
          items:
            anyOf:
            - {type: string, minLength: 1, maxLength: 1000}
            - {$ref: '#/components/schemas/Song'}
            - {$ref: '#/components/schemas/Artist'}
          maxItems: 100
          default: []
        history_days: {type: [integer, 'null'], maximum: 36500, minimum: 1}
        history_until:
          anyOf:
          - type: [number, string]
            minimum: 946684800
            maximum: 4102444800
            description: Unix seconds or RFC 3339
          - {type: 'null'}
        exclude:
          type: array
          items:
            anyOf:
            - {type: string, minLength: 1, maxLength: 1000}
            - {$ref: '#/components/schemas/Song'}
            - {$ref: '#/components/schemas/Artist'}
          maxItems: 5000
          default: []
        not_shown_days: {type: [integer, 'null'], maximum: 36500, minimum: 1}
        tags:
          type: array
          items: {type: string, minLength: 1, maxLength: 1000}
          maxItems: 10
          default: []
        library: {enum: [any, only, never], type: string, default: any}
        method:
          anyOf: [{enum: [cases, similar, path, journey, radio, smart], type: string}, {type: 'null'}]
        seed:
          anyOf:
          - {type: string, minLength: 1, maxLength: 1000}
          - {$ref: '#/components/schemas/Song'}
          - {type: 'null'}
        to:
          anyOf:
          - {type: string, minLength: 1, maxLength: 1000}
          - {$ref: '#/components/schemas/Song'}
          - {type: 'null'}
        user: {type: [string, 'null'], minLength: 1, maxLength: 1000}
        group:
          type: array
          items: {type: string, minLength: 1, maxLength: 1000}
          maxItems: 20
          default: []
        count: {type: integer, maximum: 500, minimum: 1, default: 20}
        popularity_penalty: {type: number, maximum: 1, minimum: 0, default: 0.5}
        rules:
          type: array
          items:
            oneOf:
            - {$ref: '#/components/schemas/TagRule'}
            - {$ref: '#/components/schemas/CountRule'}
            - {$ref: '#/components/schemas/LastPlayedRule'}
          maxItems: 50
          default: []
        match: {enum: [all, any], type: string, default: all}
        select:
          enum: [best, most_played, least_played, latest, longest_ago]
          type: string
          default: best
        novelty: {type: number, maximum: 1, minimum: 0, default: 0.5}
        context: {type: number, maximum: 1, minimum: 0, default: 0.5}
        repeat_days: {type: integer, maximum: 100000, minimum: 0, default: 7}
      required: [type]
      additionalProperties: false
    ShowProgrammes:
      type: object
      properties:
        type: {const: programmes, type: string}
        deadline: {anyOf: [{type: [string, number], format: date-time}, {type: 'null'}]}
        user: {type: [string, 'null'], minLength: 1, maxLength: 1000}
        count: {type: integer, maximum: 1000, minimum: 1, default: 1000}
        offset: {type: integer, minimum: 0, default: 0}
      required: [type]
      additionalProperties: false
    Train:
      type: object
      properties:
        type: {const: train, type: string}
        deadline: {anyOf: [{type: [string, number], format: date-time}, {type: 'null'}]}
        only_if_due: {type: boolean, default: false}
      required: [type]
      additionalProperties: false
    UseModel:
      type: object
      properties:
        type: {const: use_model, type: string}
        deadline: {anyOf: [{type: [string, number], format: date-time}, {type: 'null'}]}
        model: {type: string, pattern: '^v[0-9]{6}$'}
      required: [type, model]
      additionalProperties: false
    Week:
      type: object
      properties:
        start: {type: string, format: date-time}
        plays: {type: integer}
        centroid: {type: [array, 'null'], items: {type: number}}
        deviation: {type: [number, 'null']}
        near: {type: [string, 'null']}
      required: [start, plays, centroid, deviation, near]
    Transition:
      type: object
      properties:
        start: {type: array, items: {type: number}}
        end: {type: array, items: {type: number}}
        ratio: {type: number}
        began: {type: string, format: date-time}
        ended: {type: string, format: date-time}
        origin: {type: array, items: {type: string}}
        destination: {type: array, items: {type: string}}
      required: [start, end, ratio, began, ended, origin, destination]
    Phase:
      type: object
      properties:
        first_week: {type: string, format: date-time}
        last_week: {type: string, format: date-time}
        centre: {type: array, items: {type: number}}
        near: {type: array, items: {type: string}}
      required: [first_week, last_week, centre, near]
      description: A stretch of steady taste. A week goes by its Monday.
    History:
      type: object
      properties:
        ok: {const: true, type: boolean}
        user: {type: string}
        model: {type: [string, 'null']}
        listens: {type: integer}
        weeks: {type: array, items: {$ref: '#/components/schemas/Week'}}
        transition: {anyOf: [{$ref: '#/components/schemas/Transition'}, {type: 'null'}]}
        phases: {type: array, items: {$ref: '#/components/schemas/Phase'}}
      required: [ok, user, model, listens, weeks, transition, phases]
      additionalProperties: false
    PlaylistItem:
      type: object
      properties:
        artist: {type: string}
        track: {type: string}
        score: {type: number}
        reason: {type: string}
        track_id: {type: [string, 'null']}
        album: {type: [string, 'null']}
        path: {type: [string, 'null']}
      required: [artist, track, score, reason]
      description: With what the operator's library says of the track, so that a player can find it.
    Programme:
      type: object
      properties: {title: {type: string}, score: {type: number}}
      required: [title, score]
    Playlist:
      type: object
      properties:
        ok: {const: true, type: boolean}
        model: {type: [string, 'null']}
        method: {enum: [cases, similar, path, journey, radio, smart], type: string}
        summary: {type: string}
        items: {type: array, items: {$ref: '#/components/schemas/PlaylistItem'}}
        note: {type: [string, 'null']}
        programme: {anyOf: [{$ref: '#/components/schemas/Programme'}, {type: 'null'}]}
      required: [ok, model, method, summary, items, note, programme]
      additionalProperties: false
    Stretch:
      type: object
      properties:
        first: {type: integer}
        last: {type: integer}
        artists: {type: array, items: {type: string}}
      required: [first, last, artists]
      description: Some weeks, with the artists who set them apart.
    DiaryWeek:
      type: object
      properties:
        start: {type: string, format: date}
        plays: {type: integer}
        artists: {type: array, items: {type: string}}
        centroid: {type: [array, 'null'], items: {type: number}}
        deviation: {type: [number, 'null']}
      required: [start, plays, artists, centroid, deviation]
    Band:
      type: object
      properties:
        artist: {type: string}
        plays: {type: integer}
        middle: {type: integer}
        heights: {type: array, items: {type: number}}
      required: [artist, plays, middle, heights]
    Stream:
      type: object
      properties:
        moments: {type: array, items: {type: integer}}
        bands: {type: array, items: {$ref: '#/components/schemas/Band'}}
      required: [moments, bands]
    Move:
      type: object
      properties:
        before: {$ref: '#/components/schemas/Stretch'}
        after: {$ref: '#/components/schemas/Stretch'}
        ratio: {type: number}
      required: [before, after, ratio]
      description: The transition, which lies between the two stretches.
    Landmark:
      type: object
      properties:
        artist: {type: string}
        point: {type: array, prefixItems: [{type: number}, {type: number}], minItems: 2, maxItems: 2}
        kind: {enum: [played, ahead, other], type: string}
      required: [artist, point, kind]
    Current:
      type: object
      properties:
        point: {type: array, prefixItems: [{type: number}, {type: number}], minItems: 2, maxItems: 2}
        angle: {type: integer}
        flatness: {type: number}
        coherence: {type: number}
      required: [point, angle, flatness, coherence]
      description: Where the listeners who started near a point went.
    Sheet:
      type: object
      properties:
        reach: {type: array, prefixItems: [{type: number}, {type: number}], minItems: 2, maxItems: 2}
        shown: {type: number}
        points:
          type: array
          items:
            type: [array, 'null']
            prefixItems: [{type: number}, {type: number}]
            minItems: 2
            maxItems: 2
        trail:
          type: array
          items:
            type: [array, 'null']
            prefixItems: [{type: number}, {type: number}]
            minItems: 2
            maxItems: 2
        landmarks: {type: array, items: {$ref: '#/components/schemas/Landmark'}}
        currents: {type: array, items: {$ref: '#/components/schemas/Current'}}
        move:
          type: [array, 'null']
          prefixItems:
          - {type: array, prefixItems: [{type: number}, {type: number}], minItems: 2, maxItems: 2}
          - {type: array, prefixItems: [{type: number}, {type: number}], minItems: 2, maxItems: 2}
          minItems: 2
          maxItems: 2
        present:
          type: [array, 'null']
          prefixItems: [{type: number}, {type: number}]
          minItems: 2
          maxItems: 2
        ahead:
          type: [array, 'null']
          prefixItems: [{type: number}, {type: number}]
          minItems: 2
          maxItems: 2
        heading: {type: [string, 'null']}
      required: [reach, shown, points, trail, landmarks, currents, move, present, ahead, heading]
      description: The plane through the map in which this listener moved most. Its middle is (0, 0).
    Portrait:
      type: object
      properties:
        ok: {const: true, type: boolean}
        user: {type: string}
        model: {type: [string, 'null']}
        listens: {type: integer}
        artists: {type: integer}
        weeks: {type: array, items: {$ref: '#/components/schemas/DiaryWeek'}}
        stream: {$ref: '#/components/schemas/Stream'}
        phases: {type: array, items: {$ref: '#/components/schemas/Stretch'}}
        move: {anyOf: [{$ref: '#/components/schemas/Move'}, {type: 'null'}]}
        sheet: {anyOf: [{$ref: '#/components/schemas/Sheet'}, {type: 'null'}]}
      required: [ok, user, model, listens, artists, weeks, stream, phases, move, sheet]
      additionalProperties: false
    Preference:
      type: object
      properties:
        kind: {enum: [rating, block, left_out], type: string}
        artist: {type: string}
        track: {type: [string, 'null']}
        stars: {type: [integer, 'null']}
        until: {type: [string, 'null'], format: date-time}
        since: {type: string, format: date-time}
        recognised: {type: [boolean, 'null']}
      required: [kind, artist, track, stars, until, since, recognised]
    Preferences:
      type: object
      properties:
        ok: {const: true, type: boolean}
        user: {type: string}
        total: {type: integer}
        items: {type: array, items: {$ref: '#/components/schemas/Preference'}}
        shown: {type: integer}
      required: [ok, user, total, items, shown]
      additionalProperties: false
    Heading:
      type: object
      properties:
        followed: {type: boolean}
        transitions: {type: integer}
        coherence: {type: [number, 'null']}
        origin: {type: array, items: {type: string}}
        destination: {type: array, items: {type: string}}
        summary: {type: string}
      required: [followed, transitions, coherence, origin, destination, summary]
      description: Where listeners with a similar taste went, and whether the list follows them.
    Item:
      type: object
      properties:
        artist: {type: string}
        track: {type: string}
        score: {type: number}
        reason: {type: string}
        track_id: {type: [string, 'null']}
      required: [artist, track, score, reason]
    Recommendations:
      type: object
      properties:
        ok: {const: true, type: boolean}
        model: {type: string}
        strategy: {type: string}
        heading: {$ref: '#/components/schemas/Heading'}
        items: {type: array, items: {$ref: '#/components/schemas/Item'}}
        note: {type: [string, 'null']}
      required: [ok, model, strategy, heading, items, note]
      additionalProperties: false
    SavedProgramme:
      type: object
      properties:
        title: {type: string}
        songs: {type: integer}
        shared: {type: boolean}
        since: {type: string, format: date-time}
        in_case_base: {type: boolean}
      required: [title, songs, shared, since, in_case_base]
    SavedProgrammes:
      type: object
      properties:
        ok: {const: true, type: boolean}
        user: {type: [string, 'null']}
        total: {type: integer}
        items: {type: array, items: {$ref: '#/components/schemas/SavedProgramme'}}
      required: [ok, user, total, items]
      additionalProperties: false
    Audit:
      type: object
      properties:
        listeners: {type: integer}
        model: {type: number}
        trending: {type: number}
        best_lead: {type: number}
      required: [listeners, model, trending, best_lead]
      description: Discovery NDCG@20 on the latest cut of the listens that a model was learned from.
    ModelCard:
      type: object
      properties:
        now: {type: string, format: date-time}
        listeners: {type: integer}
        plays: {type: integer}
        mapped_share: {type: number}
        tracks: {type: integer}
        artists: {type: integer}
        dimensions: {type: integer}
        ranker: {enum: [learned, fixed_blend], type: string}
        audit: {anyOf: [{$ref: '#/components/schemas/Audit'}, {type: 'null'}]}
        imported: {type: boolean}
        held_back: {type: [string, 'null']}
      required:
      - now
      - listeners
      - plays
      - mapped_share
      - tracks
      - artists
      - dimensions
      - ranker
      - audit
      - imported
      - held_back
      description: What a model was learned from, and how it scored.
    Trained:
      type: object
      properties:
        ok: {const: true, type: boolean}
        model: {type: [string, 'null']}
        card: {anyOf: [{$ref: '#/components/schemas/ModelCard'}, {type: 'null'}]}
      required: [ok, model, card]
      additionalProperties: false
    Problem:
      type: object
      properties: {code: {type: string}, message: {type: string}}
      required: [code, message]
    Failure:
      type: object
      properties: {ok: {const: false, type: boolean}, error: {$ref: '#/components/schemas/Problem'}}
      required: [ok, error]
    DeadLetter:
      type: object
      properties:
        reason: {type: string}
        detail: {type: string}
        topic: {type: string}
        partition: {type: integer}
        offset: {type: integer}
        appended: {type: integer}
        size: {type: integer}
        value: {type: string}
      required: [reason, detail, topic, partition, offset, appended, size, value]
