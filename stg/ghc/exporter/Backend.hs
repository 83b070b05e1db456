-- | Replaces GHC's code generator for the static way: Note [Two ways].
--
-- The STG of a module is written beside its object file, and is also a section of that file, since
-- Cabal archives and installs only objects. stg/driver/embedded.h describes the section.
module Backend (installBackend, writeText) where

import Control.Exception (ErrorCall (..), handle)
import Control.Monad.IO.Class (liftIO)
import Data.ByteString.Builder (toLazyByteString)
import qualified Data.ByteString.Lazy as Lazy
import Data.IORef (atomicModifyIORef', newIORef, readIORef)
import qualified Data.Map.Strict as Map
import System.Directory (createDirectoryIfMissing, renameFile)
import System.Exit (die)
import System.FilePath (replaceExtension, takeDirectory, (<.>))

import GHC (Ghc, ModLocation (..))
import GHC.Core.TyCon (isDataTyCon)
import GHC.Utils.Outputable (empty, text)

import Api
import Declaration
import Installation
import Hooks
import Lexical (modulePath)
import Plugin
import Render (Text)
import StaticPointers
import Stubs
import Version

-- | For one of GHC's own libraries, @verify@ gets the path of each interface file that is written.
installBackend :: Installation -> Maybe (FilePath -> IO ()) -> Ghc ()
installBackend installation verify = do
  stubTable <- liftIO (newIORef Map.empty)
  definitionTable <- liftIO (newIORef Map.empty)
  interfaceTable <- liftIO (newIORef Map.empty)
  operations <- liftIO (loadOperations installation)
  let findIn table this = Map.lookup this <$> readIORef table
      takeFrom table this = atomicModifyIORef' table (\found -> (Map.delete this found, Map.lookup this found))
      prepare guts = do
        stubs <- maybe NoStubs targetStubs <$> findIn stubTable (cg_module guts)
        let keyTable = makeKeyTable (cg_module guts) (cg_spt_entries guts)
        pure guts {cg_foreign = foldl appendStubCode stubs (makeStubs empty . text <$> keyTable)}
      finish guts generated = do
        let this = cg_module guts
            path = replaceExtension (ml_obj_file (generatedLocation generated)) "stg"
            types = filter isDataTyCon (cg_tycons guts)
            pointers = [var | SptEntry var _ <- cg_spt_entries guts]
        entries <- maybe [] targetEntries <$> takeFrom stubTable this
        definitions <- concat <$> takeFrom definitionTable this
        handle (\(ErrorCall problem) -> die (moduleString this ++ ": error: " ++ problem)) $
          writeText path $ moduleFile operations $
            Compiled this types (generatedBindings generated) entries pointers definitions
        let isRoot = not (null pointers && null [() | Exported _ <- map entryCallee entries])
        appendFile (assemblyPath generated) (makeSection isRoot this path)
        atomicModifyIORef' interfaceTable (\others -> (Map.insert this (generatedInterface generated) others, ()))
        mapM_ ($ ml_hi_file (generatedLocation generated)) verify
  installHooks (makePlugin (versionKey installation) (null verify) definitionTable) (desugarForeigns stubTable)
    (Callbacks prepare finish (takeFrom interfaceTable))

-- | The flag @e@ makes the linker drop the section.
makeSection :: Bool -> Module -> FilePath -> String
makeSection isRoot this path = unlines
  [ "", ".section " ++ quote ((if isRoot then ".reprise.root/" else ".reprise.module/") ++ modulePath this) ++ ",\"e\""
  , ".incbin " ++ quote path, ".byte 0" ]
  where
    quote string = '"' : concatMap escape string ++ "\""
    escape '\n' = "\\n"
    escape c = ['\\' | c `elem` "\"\\"] ++ [c]

writeText :: FilePath -> Text -> IO ()
writeText path contents = do
  createDirectoryIfMissing True (takeDirectory path)
  Lazy.writeFile (path <.> "new") (toLazyByteString contents)
  renameFile (path <.> "new") path
